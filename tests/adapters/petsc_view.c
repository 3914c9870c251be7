/* A PETSc program that prints PETSc's log in mid-run, as a monitor does. */
#include <petscviewer.h>

int main(int argc, char **argv)
{
    PetscLogStage stage;
    PetscLogEvent event;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscLogDefaultBegin());
    PetscCall(PetscLogStageRegister("Stepping", &stage));
    PetscCall(PetscLogEventRegister("Step", 0, &event));

    PetscCall(PetscLogStagePush(stage));
    PetscCall(PetscLogView(PETSC_VIEWER_STDOUT_WORLD));
    PetscCall(PetscLogEventBegin(event, 0, 0, 0, 0));
    PetscCall(PetscLogView(PETSC_VIEWER_STDOUT_WORLD));
    PetscCall(PetscLogFlops(7));
    PetscCall(PetscLogEventEnd(event, 0, 0, 0, 0));
    PetscCall(PetscLogStagePop());
    return PetscFinalize();
}
