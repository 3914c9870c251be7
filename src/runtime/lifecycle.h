/* What the other collective calls need of init and finalize. */
#pragma once

#include "runtime/settings.h"

/* Those of the latest owner; all zero before the first. Only a collective call changes them. */
const nl_settings *nl_owners_settings(void);

/* The program asks for a profile. Copies the settings of the latest init, and returns false if there has been none. */
bool nl_lifecycle_begin_view(nl_settings *settings);
