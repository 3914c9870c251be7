/* Takes the place of MPI in a serial library, as MUMPS's libseq does. */
#ifndef STUBS_ANSWER
#define STUBS_ANSWER 7
#endif

int MPI_Barrier(void *comm)
{
    (void)comm;
    return STUBS_ANSWER;
}
