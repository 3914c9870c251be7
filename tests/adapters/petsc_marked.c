/* Counts flops with PETSc, inside events that are marked with nestlog. */
#include <nestlog.h>
#include <petscsys.h>

int main(int argc, char **argv)
{
    PetscLogEvent event;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscLogEventRegister("later", 0, &event));
    for (int i = 0; i < 2; i++) { /* the second time on the fast path */
        PetscCall(PetscLogFlops(1));
        NESTLOG_SCOPE("assemble");
        PetscCall(PetscLogFlops(5e5));
    }
    nestlog_pause();
    PetscCall(PetscLogFlops(70));
    nestlog_resume();
    PetscCall(PetscLogEventBegin(event, 0, 0, 0, 0));
    PetscCall(PetscLogEventEnd(event, 0, 0, 0, 0));
    return (int)PetscFinalize();
}
