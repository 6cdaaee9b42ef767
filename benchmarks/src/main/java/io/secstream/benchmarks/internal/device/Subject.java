package io.secstream.benchmarks.internal.device;

import io.secstream.protocol.internal.plan.Scheme;
import java.util.Locale;

/** What {@code bench device} measures, in the order of its report. */
enum Subject {
  PAILLIER(Scheme.PAILLIER, "PAILLIER", "ss_paillier"),
  PAILLIER3072(Scheme.PAILLIER_3072, "PAILLIER", "ss_paillier"),
  PAILLIER_SUBGROUP(Scheme.PAILLIER_SUBGROUP, "PAILLIER", "ss_paillier"),
  SAHE(Scheme.SAHE, "SAHE", "ss_sahe"),
  EC_ELGAMAL(Scheme.EC_ELGAMAL, "EC_ELGAMAL", "ss_ec_elgamal"),
  ELGAMAL(Scheme.ELGAMAL, "ELGAMAL", "ss_elgamal"),
  SMHE(Scheme.SMHE, "SMHE", "ss_smhe"),
  SIV(Scheme.DET, "SIV", "ss_det"),
  /** No contract has it, so it is under no scheme of theirs. */
  FF1(Scheme.PLAIN, "FF1", "secstream_ff1_encrypt_integer"),
  ORE(Scheme.ORE, "ORE", "ss_ore"),
  SWP(Scheme.SEARCH, "SWP", "ss_swp"),
  GCM(Scheme.RANDOM, "GCM", "ss_gcm");

  private final Scheme scheme;
  private final String buildOption;
  private final String symbol;

  Subject(Scheme scheme, String buildOption, String symbol) {
    this.scheme = scheme;
    this.buildOption = buildOption;
    this.symbol = symbol;
  }

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  Scheme scheme() {
    return scheme;
  }

  String buildOption() {
    return "SECSTREAM_WITH_" + buildOption;
  }

  /** The firmware that holds the port and this scheme alone. */
  String flashProbe() {
    return "bench_flash_" + symbol;
  }

  /** The Java client does so too, except under SMHE. */
  boolean precomputesInC() {
    return scheme.isMultiplicative() || (scheme.isAdditive() && this != SAHE);
  }
}
