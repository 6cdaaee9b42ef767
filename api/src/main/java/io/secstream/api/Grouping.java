package io.secstream.api;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** The stream that a vertex reads, and which of its readings share state. */
public final class Grouping {
  private final String stream;
  private final boolean stateful;
  private final List<String> fields;

  private Grouping(String stream, boolean stateful, List<String> fields) {
    this.stream = requireNonNull(stream);
    this.stateful = stateful;
    this.fields = fields;
  }

  /** Each reading stands alone: the vertex has no state and no timers. */
  public static Grouping shuffle(String stream) {
    return new Grouping(stream, false, List.of());
  }

  /**
   * Readings that agree on these fields share state. The fields are declared for {@link
   * Operation#EQUALS} by this. The vertex can run in the cloud if the device is among them, or if
   * it has a {@link SecCombiner}.
   */
  public static Grouping fields(String stream, String... fields) {
    if (fields.length == 0) {
      throw new IllegalArgumentException("a fields grouping needs at least one field");
    }
    return new Grouping(stream, true, List.of(fields));
  }

  /** All readings share state. The vertex can run in the cloud if it has a {@link SecCombiner}. */
  public static Grouping global(String stream) {
    return new Grouping(stream, true, List.of());
  }

  public String stream() {
    return stream;
  }

  public boolean allowsState() {
    return stateful;
  }

  public List<String> keyFields() {
    return fields;
  }
}
