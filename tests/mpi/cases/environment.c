#include "case.h"

static void describes_itself(void)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0, major = 0, minor = 0, flag = 0;
    int *bound = NULL;
    MPI_Get_version(&major, &minor);
    CHECK(major == MPI_VERSION && minor == MPI_SUBVERSION);
    MPI_Get_processor_name(text, &length);
    CHECK(length > 0 && (size_t)length == strlen(text));
    MPI_Is_thread_main(&flag);
    CHECK(flag);
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &bound, &flag);
    CHECK(flag && *bound >= 32767);
    const double before = MPI_Wtime();
    CHECK(MPI_Wtime() >= before && MPI_Wtick() > 0 && MPI_Wtick() < 0.1);
    CHECK(MPI_Comm_f2c(MPI_Comm_c2f(WORLD)) == WORLD);
}

static void info_keeps_its_keys(void)
{
    MPI_Info info, copy;
    char text[MPI_MAX_INFO_KEY + 1];
    int count = 0, flag = 0;
    MPI_Info_create(&info);
    MPI_Info_set(info, "first", "old");
    MPI_Info_set(info, "second", "two");
    MPI_Info_set(info, "first", "replaced");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(info, "first");
    MPI_Info_get_nthkey(info, 0, text);
    CHECK(strcmp(text, "second") == 0);
    MPI_Info_get_valuelen(info, "first", &count, &flag);
    CHECK(!flag);
    MPI_Info_get_nkeys(copy, &count);
    MPI_Info_get(copy, "first", 20, text, &flag);
    CHECK(count == 2 && flag && strcmp(text, "replaced") == 0);
    MPI_Info_free(&info);
    MPI_Info_free(&copy);
    CHECK(info == MPI_INFO_NULL);
}

static int copy_next(MPI_Comm comm, int keyval, void *state, void *value, void *copy, int *flag)
{
    (void)comm, (void)keyval, (void)state;
    *(int **)copy = (int *)value + 1;
    *flag = 1;
    return MPI_SUCCESS;
}

static int count_deletion(MPI_Comm comm, int keyval, void *value, void *state)
{
    (void)comm, (void)keyval, (void)state;
    ++*(int *)value;
    return MPI_SUCCESS;
}

static void attributes_follow_their_callbacks(void)
{
    int deletions[3] = {0}, key = 0, type_key = 0, flag = 0;
    int *value = NULL;
    MPI_Comm first, second;
    MPI_Comm_create_keyval(copy_next, count_deletion, &key, NULL);
    MPI_Comm_dup(WORLD, &first);
    MPI_Comm_set_attr(first, key, &deletions[0]);
    MPI_Comm_set_attr(first, key, &deletions[1]);
    MPI_Comm_dup(first, &second);
    MPI_Comm_get_attr(second, key, &value, &flag);
    CHECK(flag && value == &deletions[2]);
    MPI_Comm_delete_attr(first, key);
    MPI_Comm_free_keyval(&key); /* it lives on in the second's attribute */
    MPI_Comm_free(&first);
    MPI_Comm_free(&second);
    CHECK(deletions[0] == 1 && deletions[1] == 1 && deletions[2] == 1 && key == MPI_KEYVAL_INVALID);

    MPI_Datatype type, copy;
    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN, &type_key, NULL);
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Type_set_attr(type, type_key, deletions);
    MPI_Type_dup(type, &copy);
    MPI_Type_get_attr(copy, type_key, &value, &flag);
    CHECK(flag && value == deletions);
    MPI_Type_free(&type);
    MPI_Type_free(&copy);
    MPI_Type_free_keyval(&type_key);
}

void environment_cases(void)
{
    describes_itself();
    info_keeps_its_keys();
    attributes_follow_their_callbacks();
}
