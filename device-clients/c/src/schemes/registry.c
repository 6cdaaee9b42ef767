#include "schemes.h"

const ss_scheme *ss_scheme_of(ss_scheme_id id) {
  switch (id) {
#ifndef SS_WITHOUT_PAILLIER
    case SS_PAILLIER:
    case SS_PAILLIER_3072:
    case SS_PAILLIER_SUBGROUP:
      return &ss_paillier;
#endif
#ifndef SS_WITHOUT_SAHE
    case SS_SAHE:
      return &ss_sahe;
#endif
#ifndef SS_WITHOUT_ELGAMAL
    case SS_ELGAMAL:
      return &ss_elgamal;
#endif
#ifndef SS_WITHOUT_SMHE
    case SS_SMHE:
      return &ss_smhe;
#endif
#ifndef SS_WITHOUT_EC_ELGAMAL
    case SS_EC_ELGAMAL:
      return &ss_ec_elgamal;
#endif
#ifndef SS_WITHOUT_SIV
    case SS_DET:
      return &ss_det;
#endif
#ifndef SS_WITHOUT_ORE
    case SS_ORE:
      return &ss_ore;
#endif
#ifndef SS_WITHOUT_SWP
    case SS_SEARCH:
      return &ss_swp;
#endif
#ifndef SS_WITHOUT_GCM
    case SS_RANDOM:
      return &ss_gcm;
#endif
    default:
      return NULL;
  }
}
