package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How a value reaches the cloud, and what the cloud learns from it. */
public enum Scheme {
  PAILLIER("nothing"),
  DET("which values are equal, and their padded length"),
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

  public boolean hasKey() {
    return this != PANE && this != PLAIN;
  }
}
