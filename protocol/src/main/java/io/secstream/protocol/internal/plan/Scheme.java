package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How a value reaches the cloud, and what the cloud learns from it. */
public enum Scheme {
  PAILLIER("nothing"),
  PAILLIER_3072("nothing"),
  PAILLIER_SUBGROUP("nothing"),
  SAHE("which readings are in a sum"),
  EC_ELGAMAL("nothing"),
  ELGAMAL("nothing"),
  SMHE("which readings are in a product"),
  DET("which values are equal, and their padded length"),
  ORE("the order of the values, and the first bit in which any two differ"),
  SEARCH("how many distinct tokens a text has, and which texts hold a token that is searched for"),
  RANDOM("nothing"),
  PANE("the time, rounded down to the pane"),
  PLAIN("the value");

  private final String leakage;

  Scheme(String leakage) {
    this.leakage = leakage;
  }

  /** The name that users see. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String leakage() {
    return leakage;
  }

  /** Whether the cloud can add its ciphertexts. */
  public boolean isAdditive() {
    return isPaillier() || this == SAHE || this == EC_ELGAMAL;
  }

  /** Whether the cloud can multiply its ciphertexts by each other. */
  public boolean isMultiplicative() {
    return this == ELGAMAL || this == SMHE;
  }

  public boolean isPaillier() {
    return this == PAILLIER || this == PAILLIER_3072 || this == PAILLIER_SUBGROUP;
  }

  /** The size of a Paillier scheme's modulus. */
  public int paillierBits() {
    return this == PAILLIER_3072 ? 3072 : 2048;
  }

  public boolean hasKey() {
    return this != PANE && this != PLAIN;
  }
}
