#include "spin.h"

OWN_FRAME void late(void)
{
    SPIN(0.2);
}

OWN_FRAME void brief(void)
{
    SPIN(0.0005);
}
