/* Starts PETSc's log only if none is running, and prints its own count of an event. */
#include <petscsys.h>

int main(int argc, char **argv)
{
    PetscBool is_logging;
    PetscLogStage stage;
    PetscLogEvent event;
    PetscEventPerfInfo figures;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscLogIsActive(&is_logging));
    if (!is_logging)
        PetscCall(PetscLogDefaultBegin());
    PetscCall(PetscLogStageRegister("Stage", &stage));
    PetscCall(PetscLogEventRegister("work", 0, &event));
    PetscCall(PetscLogStagePush(stage));
    for (int i = 0; i < 3; i++) {
        PetscCall(PetscLogEventBegin(event, 0, 0, 0, 0));
        PetscCall(PetscLogEventEnd(event, 0, 0, 0, 0));
    }
    PetscCall(PetscLogStagePop());
    PetscCall(PetscLogEventGetPerfInfo(stage, event, &figures));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%d\n", figures.count));
    return (int)PetscFinalize();
}
