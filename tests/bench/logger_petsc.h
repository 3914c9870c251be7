/* PETSc's nested log, as side_by_side.c drives a logger. */
#include <petscsys.h>
#include <petscviewer.h>

typedef PetscLogEvent logger_event;

static PetscClassId logger_class;

static inline int logger_start(void)
{
    return PetscInitializeNoArguments() || PetscLogNestedBegin() || PetscLogSetThreshold(0, NULL) ||
           PetscClassIdRegister("bench", &logger_class);
}

static inline logger_event logger_register(const char *name)
{
    logger_event event;
    PetscCallAbort(PETSC_COMM_SELF, PetscLogEventRegister(name, logger_class, &event));
    return event;
}

#define logger_begin(event) (void)PetscLogEventBegin(event, 0, 0, 0, 0)
#define logger_end(event) (void)PetscLogEventEnd(event, 0, 0, 0, 0)

static inline int logger_write_xml(const char *path)
{
    PetscViewer viewer;
    return PetscViewerASCIIOpen(PETSC_COMM_WORLD, path, &viewer) ||
           PetscViewerPushFormat(viewer, PETSC_VIEWER_ASCII_XML) || PetscLogView(viewer) || PetscViewerDestroy(&viewer);
}

static inline int logger_stop(void)
{
    return PetscFinalize();
}
