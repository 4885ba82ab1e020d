#include "tools/cli/output.h"
#include "tools/cli/shared.h"
#include "tools/monitor/lines.h"
#include "tools/monitor/screen.h"
#include "tools/verbs/groups.h"
#include "tools/verbs/list.h"

#include <signal.h>
#include <unistd.h>

/* A signal that comes just before a wait is noticed this much later. */
enum { WAIT_MS = 250 };

typedef enum { SHOW_AUTO, SHOW_TABLE, SHOW_JSON } Show;
enum { STATS = 1 << 0, HIST = 1 << 1, CLUSTER = 1 << 2, CLASSIFY = 1 << 3 };

static struct {
    Show show;
    unsigned protocols;
    size_t every;
    CTI_Frontend_plan plan;
    const char *address;
    size_t port;
    bool once;
} options = {.every = 1, .plan.keep = CTI_DEFAULT_KEEP};

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
    interrupted = signal_number;
}

/* However the monitor ends, it gets to remove its connection file. */
static void catch_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < CTI_LENGTH(endings); i++) {
        struct sigaction earlier;
        const bool under_nohup =
            endings[i] == SIGHUP && sigaction(SIGHUP, NULL, &earlier) == 0 && earlier.sa_handler == SIG_IGN;
        if (!under_nohup)
            (void)sigaction(endings[i], &(struct sigaction){.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND},
                            NULL);
    }
    (void)signal(SIGPIPE, SIG_IGN);
}

static CTI_Frontend_plan plan_for(uint64_t round)
{
    const unsigned wanted = options.protocols ? options.protocols : HIST | CLUSTER | CLASSIFY;
    const unsigned protocols = round % options.every == 0 ? wanted : STATS;
    CTI_Frontend_plan plan = options.plan;
    plan.counter = shared_selection("metric");
    plan.histograms = protocols & HIST;
    plan.clusters = protocols & CLUSTER;
    plan.classes = protocols & CLASSIFY;
    return plan;
}

static int flush(FILE *out)
{
    fflush(out);
    return output_check(out);
}

static int serve(CTI_Frontend frontend, const char *file, FILE *out)
{
    Screen screen = {.out = out, .refreshes = isatty(fileno(out))};
    const bool for_people = options.show == SHOW_AUTO ? screen.refreshes : options.show == SHOW_TABLE;
    const char *address = CTI_Frontend_address(frontend);
    CTI_TRY(for_people ? screen_start(&screen, file, address) : lines_start(out, file, address));
    while (!interrupted) {
        const CTI_News *news = NULL;
        CTI_TRY(flush(out));
        CTI_TRY(CTI_Frontend_wait(frontend, WAIT_MS, &news));
        if (news->kind == CTI_NEWS_NONE) continue;
        if (news->kind == CTI_NEWS_JOINED || news->kind == CTI_NEWS_ROUND) {
            const CTI_Frontend_plan plan = plan_for(news->round + 1);
            CTI_TRY(CTI_Frontend_request(frontend, news->job, &plan));
        }
        CTI_TRY(for_people ? screen_tell(&screen, news) : lines_tell(out, news));
        if (options.once && news->job == 1 && (news->kind == CTI_NEWS_LEFT || news->kind == CTI_NEWS_LOST)) break;
    }
    return CTI_SUCCESS;
}

static int run(Command *command)
{
    static char screenful[1 << 16]; /* so that a round reaches a terminal in one piece */
    if (options.plan.k > CTI_MAX_CLUSTERS) return CTI_FAIL(ERR_USAGE, "-k can be at most %d", CTI_MAX_CLUSTERS);
    (void)setvbuf(command->out, screenful, _IOFBF, sizeof screenful);
    catch_signals();
    CTI_Frontend frontend = NULL;
    CTI_TRY(CTI_Frontend_open(command->operands[0], options.address, (int)options.port, &frontend));
    const int result = serve(frontend, command->operands[0], command->out);
    (void)CTI_Frontend_close(&frontend);
    return result;
}

const Verb verb_monitor = {
    .name = "monitor",
    .operands = "FILE",
    .question = QUESTION_OTHER,
    .summary = "watch running jobs",
    .description = "Listens for jobs, and writes the connection file FILE. A job that is started with CTI_MONITOR=FILE "
                   "reports at each of its online dumps. A terminal gets a table that refreshes, and anything else "
                   "gets JSON Lines. Only those who can read the file can connect, and the traffic is not encrypted. "
                   "Jobs carry on if the monitor stops.",
    .takes = TAKES_UNIT | TAKES_TOP | TAKES_METRIC,
    .options =
        (const Option[]){
            {"format", 0, NULL, "how to show the news (default: a table on a terminal, else JSON Lines)", option_choice,
             &options.show, .choices = (const char *const[]){"auto", "table", "json", NULL}},
            {"protocols", 0, NULL, "what jobs work out, as a comma list; stats is always included (default: all)",
             option_choices, &options.protocols,
             .choices = (const char *const[]){"stats", "hist", "cluster", "classify", NULL}},
            {"every", 0, "N", "go beyond stats only in every Nth round (default 1)", option_count, &options.every,
             .least = 1},
            {"send-back", 0, NULL, "give the statistics to every rank too", option_flag,
             .target = &options.plan.send_back},
            OPTION_BINS(&options.plan.bins),
            OPTION_KEEP(&options.plan.keep),
            OPTION_CLUSTERS(&options.plan.k),
            {"listen", 0, "HOST", "this machine's name or address, for jobs on other nodes (default: loopback)",
             option_text, .target = &options.address},
            {"port", 0, "N", "the port to listen on (default: any free one)", option_count, &options.port,
             .most = UINT16_MAX},
            {"once", 0, NULL, "end when the first job does", option_flag, .target = &options.once},
            {0}},
    .examples =
        (const Example[]){{"job.cti", "Watch jobs that are started with CTI_MONITOR=job.cti."},
                          {"--once job.cti > rounds.jsonl", "Record one job."},
                          {"--listen login1 --every 10 job.cti", "Serve other nodes, and keep most rounds cheap."},
                          {0}},
    .run = run,
};
