package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a stage runs. */
public enum Tier {
  CLOUD,
  TRUSTED;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
