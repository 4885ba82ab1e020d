/* Requests. CTI frees a request as soon as it is seen complete, and MPI may ask again, so the outcome is kept here. */
#ifndef BINDINGS_MPI_MESSAGE_REQUEST_H
#define BINDINGS_MPI_MESSAGE_REQUEST_H

#include "bindings/mpi/message/status.h"
#include "bindings/mpi/message/transfer.h"

typedef struct Request {
    Object object;
    Transfer transfer; /* holds its communicator, and its datatype if it has one */
    bool persistent;
    bool has_two_parts;  /* a send and a receive */
    bool active;         /* started, and not yet reported as complete */
    CTI_Request pending; /* null once the outcome is known */
    CTI_Request next;    /* the receive of an MPI_Isendrecv, while its send is the pending one */
    int result;
    Envelope envelope;

    /* What is left to do once CTI's request is complete, and memory for it that is freed with the request. */
    int (*finish)(const struct Request *request);
    void *extra;
} Request;

/* Makes an inactive request. */
int request_create(const Transfer *transfer, Request **made);

/* Starts its send or receive. */
int request_start(Request *request);

/* Starts its receive, and a send that must complete with it. */
int request_start_exchange(Request *request, const Transfer *sent);

/* Ends a call that makes a request: the program gets it, or after a failure it is released. */
int request_hand_over(int status, Request *made, MPI_Request *handle);

/* Takes the outcome of its pending CTI request, which has just been seen complete. The next becomes pending. */
void request_settle(Request *request, int result, const CTI_Status *status);

/* Waits for the request and reports it, as MPI_Wait does, raising a failure in the name of `function`. */
int request_complete(const char *function, MPI_Request *handle, MPI_Status *status);

/* Each settles the request, if it is or becomes complete. */
void request_wait(Request *request);
void request_test(Request *request);

DEFINE_FIND(find_request, MPI_Request, Request, KIND_REQUEST)

#endif
