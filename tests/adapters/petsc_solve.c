/* A PETSc program that has never heard of nestlog: it solves a one-dimensional Laplacian twice. */
#include <petscksp.h>

enum { SIZE = 64 };

static PetscErrorCode assemble(Mat *matrix)
{
    PetscInt first, end;
    PetscFunctionBeginUser;
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, SIZE, SIZE, 3, NULL, 1, NULL, matrix));
    PetscCall(MatGetOwnershipRange(*matrix, &first, &end));
    for (PetscInt row = first; row < end; row++) {
        const PetscInt columns[] = {row - 1, row, row + 1 < SIZE ? row + 1 : -1};
        PetscCall(MatSetValues(*matrix, 1, &row, 3, columns, (PetscScalar[]){-1, 2, -1}, INSERT_VALUES));
    }
    PetscCall(MatAssemblyBegin(*matrix, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(*matrix, MAT_FINAL_ASSEMBLY));
    PetscFunctionReturn(0);
}

static PetscErrorCode solve(Mat matrix)
{
    Vec solution, load;
    KSP solver;
    PetscFunctionBeginUser;
    PetscCall(MatCreateVecs(matrix, &solution, &load));
    PetscCall(VecSet(load, 1));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
    PetscCall(KSPSetOperators(solver, matrix, matrix));
    PetscCall(KSPSetFromOptions(solver));
    PetscCall(KSPSolve(solver, load, solution));
    PetscCall(KSPDestroy(&solver));
    PetscCall(VecDestroy(&load));
    PetscCall(VecDestroy(&solution));
    PetscFunctionReturn(0);
}

/* A stage with no event of PETSc's in it. */
static PetscErrorCode chat(void)
{
    PetscLogStage stage;
    PetscFunctionBeginUser;
    PetscCall(PetscLogStageRegister("Chat", &stage));
    for (int i = 0; i < 3; i++) {
        PetscCall(PetscLogStagePush(stage));
        PetscCall(PetscLogFlops(100));
        PetscCallMPI(MPI_Barrier(PETSC_COMM_WORLD));
        PetscCall(PetscLogStagePop());
    }
    PetscFunctionReturn(0);
}

int main(int argc, char **argv)
{
    Mat matrix;
    PetscLogStage solving;
    PetscLogEvent assembly;
    PetscLogDouble flops;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscLogEventRegister("  Assemble ", MAT_CLASSID, &assembly));
    PetscCall(PetscLogStageRegister("Solving", &solving));

    PetscCall(PetscLogEventBegin(assembly, 0, 0, 0, 0));
    PetscCall(assemble(&matrix));
    PetscCall(PetscLogEventEnd(assembly, 0, 0, 0, 0));
    PetscCall(PetscLogStagePush(solving));
    PetscCall(solve(matrix));
    PetscCall(solve(matrix));
    PetscCall(PetscLogStagePop());
    PetscCall(chat());

    PetscCall(PetscGetFlops(&flops));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%.0f\n", flops));
    PetscCall(MatDestroy(&matrix));
    PetscCall(PetscFinalize());
    return 0;
}
