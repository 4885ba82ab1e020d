#include "tests/cube/generate.h"

#include "cti/base/checked.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BLOCK = 512 };

static void require(bool holds)
{
    if (!holds) abort();
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    require(memory);
    return memory;
}

typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} buffer;

static FILE *buffer_open(buffer *made)
{
    made->stream = open_memstream(&made->bytes, &made->size);
    require(made->stream);
    return made->stream;
}

static void buffer_close(buffer *ended)
{
    require(fclose(ended->stream) == 0);
}

static void write_tar_entry(FILE *out, const char *name, char type, size_t stated_size, const char *bytes, size_t size)
{
    static const char padding[BLOCK];
    char header[BLOCK] = {0};
    snprintf(header, 100, "%s", name);
    snprintf(header + 124, 12, "%011llo", (unsigned long long)stated_size & 077777777777);
    header[156] = type;
    memcpy(header + 100, "0000644", 8);
    memcpy(header + 257, "ustar", 6);
    header[263] = header[264] = '0';
    unsigned checksum = 8 * ' ';
    for (size_t i = 0; i < BLOCK; i++) checksum += (unsigned char)header[i];
    snprintf(header + 148, 8, "%07o", checksum & 07777777);
    fwrite(header, 1, BLOCK, out);
    fwrite(bytes, 1, size, out);
    fwrite(padding, 1, -size % BLOCK, out);
}

static void write_member(const cube_file *cube, FILE *out, const char *name, buffer member)
{
    char *bytes = member.bytes;
    size_t size = member.size;
    if (cube->edit) cube->edit(name, &bytes, &size);
    if (!bytes) {
        free(member.bytes);
        return;
    }
    if (cube->compressed && strcmp(name, "anchor.xml") == 0) cube_gzip(&bytes, &size);
    if (cube->pax) {
        char record[32];
        const size_t length = (size_t)snprintf(record, sizeof record, "29 size=%020zu\n", size);
        write_tar_entry(out, "PaxHeader", 'x', length, record, length);
    }
    write_tar_entry(out, name, '0', cube->pax ? 0 : size, bytes, size);
    free(bytes);
}

void cube_gzip(char **bytes, size_t *size)
{
    z_stream zlib = {.next_in = (Bytef *)*bytes, .avail_in = (uInt)*size};
    require(deflateInit2(&zlib, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    zlib.avail_out = (uInt)deflateBound(&zlib, *size);
    char *packed = allocate(zlib.avail_out, 1);
    zlib.next_out = (Bytef *)packed;
    require(deflate(&zlib, Z_FINISH) == Z_STREAM_END && deflateEnd(&zlib) == Z_OK);
    free(*bytes);
    *bytes = packed;
    *size = zlib.total_out;
}

static void write_program(const cube_file *cube, FILE *xml)
{
    for (size_t i = 0; i < cube->node_count; i++)
        fprintf(xml, "<region id=\"%zu\"><name>%s</name><paradigm>user</paradigm><role>%s</role></region>\n", i,
                cube->nodes[i].name, cube->nodes[i].role ? cube->nodes[i].role : "");
    for (size_t i = 0; i < cube->node_count; i++) {
        fprintf(xml, "<cnode id=\"%zu\" calleeId=\"%zu\">\n", cube->node_count - 1 - i, i);
        const size_t next_depth = i + 1 < cube->node_count ? cube->nodes[i + 1].depth : 0;
        for (size_t depth = next_depth; depth <= cube->nodes[i].depth; depth++) fputs("</cnode>\n", xml);
    }
}

static void write_processes(const cube_file *cube, FILE *xml)
{
    const size_t threads = cube->threads ? cube->threads : 1;
    for (size_t i = 0; i < cube->location_count; i++) {
        if (i % threads == 0)
            fprintf(xml, "<locationgroup Id=\"%zu\"><name>MPI Rank %zu</name><rank>%zu</rank><type>process</type>\n",
                    i / threads, i / threads, i / threads);
        fprintf(xml, "<location Id=\"%zu\"><name>thread %zu</name><rank>%zu</rank><type>thread</type></location>\n", i,
                i % threads, i % threads);
        if ((i + 1) % threads == 0 || i + 1 == cube->location_count) fputs("</locationgroup>\n", xml);
    }
}

static void write_anchor(const cube_file *cube, FILE *out)
{
    buffer anchor;
    FILE *xml = buffer_open(&anchor);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<cube version=\"4.4\">\n"
          "<attr key=\"Creator\" value=\"CTI's tests\"/>\n<metrics>\n",
          xml);
    for (size_t i = 0; i < cube->metric_count; i++) {
        const cube_metric *metric = &cube->metrics[i];
        fprintf(xml,
                "<metric id=\"%zu\" type=\"%s\"><uniq_name>%s</uniq_name><dtype>%s</dtype><uom>%s</uom></metric>\n", i,
                metric->type, metric->name, metric->data_type, metric->unit);
    }
    fputs("</metrics>\n<program>\n", xml);
    write_program(cube, xml);
    fputs("</program>\n<system>\n<systemtreenode Id=\"0\"><name>machine</name>\n", xml);
    if (cube->system)
        fputs(cube->system, xml);
    else
        write_processes(cube, xml);
    fputs("</systemtreenode>\n</system>\n</cube>\n", xml);
    buffer_close(&anchor);
    write_member(cube, out, "anchor.xml", anchor);
}

/* Appends all children of a node, and then what is below each of them. */
static void order_below(const cube_file *cube, size_t node, size_t **next)
{
    const size_t *const children = *next;
    const size_t depth = cube->nodes[node].depth;
    for (size_t i = node + 1; i < cube->node_count && cube->nodes[i].depth > depth; i++)
        if (cube->nodes[i].depth == depth + 1) *(*next)++ = i;
    for (const size_t *child = children, *end = *next; child < end; child++) order_below(cube, *child, next);
}

/* The node at each position of the metric's index. */
static size_t *node_order(const cube_file *cube, const cube_metric *metric)
{
    size_t *order = allocate(cube->node_count, sizeof *order);
    const bool inclusive = strcmp(metric->type, "INCLUSIVE") == 0;
    size_t *next = order;
    for (size_t i = 0; i < cube->node_count; i++) {
        if (!inclusive || cube->nodes[i].depth == 0) *next++ = i;
        if (inclusive && cube->nodes[i].depth == 0) order_below(cube, i, &next);
    }
    return order;
}

/* A character for each field: d for a double, or else the bytes of an integer. */
static const char *fields_of(const char *data_type)
{
    static const char *const types[][2] = {
        {"INT8", "1"},           {"UINT8", "1"}, {"INT16", "2"},    {"UINT16", "2"},        {"INT32", "4"},
        {"UINT32", "4"},         {"INT64", "8"}, {"UINT64", "8"},   {"INTEGER", "8"},       {"HISTOGRAM(2)", "dddd"},
        {"TAU_ATOMIC", "4dddd"}, {"RATE", "dd"}, {"COMPLEX", "dd"}, {"NDOUBLES(3)", "ddd"},
    };
    for (size_t i = 0; i < CTI_LENGTH(types); i++)
        if (strcmp(types[i][0], data_type) == 0) return types[i][1];
    return "d";
}

static unsigned char *put(const cube_file *cube, unsigned char *bytes, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++) bytes[cube->big_endian ? size - 1 - i : i] = (unsigned char)(value >> 8 * i);
    return bytes + size;
}

static void write_number(const cube_file *cube, FILE *out, uint64_t value, size_t size)
{
    unsigned char bytes[sizeof value];
    put(cube, bytes, value, size);
    fwrite(bytes, 1, size, out);
}

/* Returns the row's size, or 0 if it is all zeros and may be left out. */
static size_t encode_row(const cube_file *cube, const cube_metric *metric, size_t node, unsigned char *row)
{
    const char *fields = fields_of(metric->data_type);
    unsigned char *end = row;
    bool needed = cube->dense;
    for (size_t location = 0; location < cube->location_count; location++) {
        for (size_t i = 0; fields[i]; i++) {
            const long double value = metric->values(node, location, i);
            const double real = (double)value;
            uint64_t bits;
            memcpy(&bits, &real, sizeof bits);
            if (fields[i] != 'd') bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
            end = put(cube, end, bits, fields[i] == 'd' ? sizeof real : (size_t)(fields[i] - '0'));
            needed |= value != 0;
        }
    }
    return needed ? (size_t)(end - row) : 0;
}

static void write_compressed_row(const cube_file *cube, const unsigned char *row, size_t size, size_t rows_before,
                                 FILE *table, FILE *rows)
{
    uLongf packed_size = compressBound(size);
    unsigned char *packed = allocate(packed_size, 1);
    require(compress2(packed, &packed_size, row, size, Z_BEST_SPEED) == Z_OK);
    write_number(cube, table, rows_before * size, 8);
    write_number(cube, table, (uint64_t)ftell(rows), 8);
    write_number(cube, table, packed_size, 8);
    fwrite(packed, 1, packed_size, rows);
    free(packed);
}

static void write_index(const cube_file *cube, FILE *out, size_t id, const size_t positions[], size_t count)
{
    buffer index;
    fputs("CUBEX.INDEX", buffer_open(&index));
    write_number(cube, index.stream, 1, 4);
    write_number(cube, index.stream, 0, 2);
    write_number(cube, index.stream, cube->dense ? 3 : 1, 1);
    if (!cube->dense) write_number(cube, index.stream, count, 4);
    for (size_t i = 0; !cube->dense && i < count; i++) write_number(cube, index.stream, positions[i], 4);
    buffer_close(&index);
    char name[32];
    snprintf(name, sizeof name, "%zu.index", id);
    write_member(cube, out, name, index);
}

/* Puts the magic, the count and the table before compressed rows. */
static void add_table(const cube_file *cube, buffer table, size_t count, buffer *data)
{
    const buffer rows = *data;
    fputs("ZCUBEX.DATA", buffer_open(data));
    write_number(cube, data->stream, count, 8);
    fwrite(table.bytes, 1, table.size, data->stream);
    fwrite(rows.bytes, 1, rows.size, data->stream);
    buffer_close(data);
    free(rows.bytes);
}

static void write_metric(const cube_file *cube, FILE *out, size_t id)
{
    const cube_metric *metric = &cube->metrics[id];
    size_t *order = node_order(cube, metric);
    size_t *positions = allocate(cube->node_count, sizeof *positions);
    unsigned char *row = allocate(cube->location_count, strlen(fields_of(metric->data_type)) * sizeof(double));
    size_t count = 0;
    buffer table;
    buffer data;
    buffer_open(&table);
    fputs(cube->compressed ? "" : "CUBEX.DATA", buffer_open(&data));
    for (size_t position = 0; position < cube->node_count; position++) {
        const size_t size = encode_row(cube, metric, order[position], row);
        if (size == 0) continue;
        if (cube->compressed)
            write_compressed_row(cube, row, size, count, table.stream, data.stream);
        else
            fwrite(row, 1, size, data.stream);
        positions[count++] = position;
    }
    buffer_close(&table);
    buffer_close(&data);
    if (cube->compressed) add_table(cube, table, count, &data);

    char name[32];
    snprintf(name, sizeof name, "%zu.data", id);
    write_member(cube, out, name, data);
    write_index(cube, out, id, positions, count);
    free(table.bytes);
    free(row);
    free(positions);
    free(order);
}

void cube_write(const cube_file *cube, const char *path)
{
    static const char end_mark[2 * BLOCK];
    FILE *out = fopen(path, "wb");
    require(out);
    if (cube->anchor_first) write_anchor(cube, out);
    for (size_t id = 0; id < cube->metric_count; id++)
        if (cube->metrics[id].values) write_metric(cube, out, id);
    if (!cube->anchor_first) write_anchor(cube, out);
    fwrite(end_mark, 1, sizeof end_mark, out);
    require(!ferror(out) && fclose(out) == 0);
}

static const cube_node sample_nodes[] = {
    {0, "main", NULL},   {1, "solve&lt;T&gt;", NULL}, {2, "solve&lt;T&gt;", NULL}, {3, "MPI_Allreduce", "all2all"},
    {1, "output", NULL}, {2, "write", "file_io"},     {0, "idle", NULL},           {0, "unused", NULL},
};

/* Location 1 is a worker, with time in main and no calls of it. Location 2 ran only idle. */
static long double sample_visits(size_t node, size_t location, size_t field)
{
    static const double visits[3][8] = {{1, 2, 4, 8, 1, 3}, {0, 1}, {[6] = 5}};
    (void)field;
    return visits[location][node];
}

static long double sample_time(size_t node, size_t location, size_t field)
{
    static const double inclusive[3][8] = {{10, 6, 4.5, 0.25, 3, 2}, {7, 7}, {[6] = 0.5}};
    (void)field;
    return inclusive[location][node];
}

static long double sample_mean_time(size_t node, size_t location, size_t field)
{
    const long double visits = sample_visits(node, location, field);
    return visits > 0 && node != 5 ? sample_time(node, location, field) / visits : 0;
}

static const cube_metric sample_metrics[] = {
    {"visits", "EXCLUSIVE", "UINT64", "occ", sample_visits},
    {"time", "INCLUSIVE", "DOUBLE", "sec", sample_time},
    {"min_time", "EXCLUSIVE", "MINDOUBLE", "sec", sample_mean_time},
    {"max_time", "EXCLUSIVE", "MAXDOUBLE", "sec", sample_mean_time},
    {"bytes_put", "EXCLUSIVE", "UINT64", "bytes", NULL},
};

const cube_file cube_sample = {sample_nodes,        CTI_LENGTH(sample_nodes),
                               sample_metrics,      CTI_LENGTH(sample_metrics),
                               .location_count = 3, .threads = 2};

static long double numbered(size_t node, size_t location, size_t field)
{
    (void)location;
    return (long double)(1 + node + 10 * field);
}

static long double negated(size_t node, size_t location, size_t field)
{
    return -numbered(node, location, field);
}

#define OF_TYPE(type)                              \
    {                                              \
        type, "EXCLUSIVE", type, "bytes", numbered \
    }
static const cube_metric typed_metrics[] = {
    OF_TYPE("DOUBLE"),
    OF_TYPE("FLOAT"),
    OF_TYPE("INTEGER"),
    OF_TYPE("INT64"),
    OF_TYPE("INT32"),
    OF_TYPE("INT16"),
    OF_TYPE("INT8"),
    OF_TYPE("UINT64"),
    OF_TYPE("UINT32"),
    OF_TYPE("UINT16"),
    OF_TYPE("UINT8"),
    OF_TYPE("RATE"),
    OF_TYPE("COMPLEX"),
    OF_TYPE("NDOUBLES(3)"),
    OF_TYPE("HISTOGRAM(2)"),
    OF_TYPE("SCALE_FUNC"),
    {"negative", "EXCLUSIVE", "INT16", "", negated},
    {"formula", "POSTDERIVED", "DOUBLE", "", NULL},
    OF_TYPE("TAU_ATOMIC"),
};

const cube_file cube_sample_of_types = {sample_nodes, CTI_LENGTH(sample_nodes), typed_metrics,
                                        CTI_LENGTH(typed_metrics), .location_count = 2};
