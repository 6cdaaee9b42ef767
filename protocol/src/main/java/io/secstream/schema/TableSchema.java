package io.secstream.schema;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reference data that queries join readings with. The trusted tier encrypts it for the cloud.
 *
 * <pre>{@code
 * TableSchema.builder("tariffs")
 *     .field(Field.string("meter").withSensitivity(Sensitivity.LOW).withUniqueValues())
 *     .field(Field.decimal("price", 2).withRange(0, 10))
 *     .build();
 * }</pre>
 */
public final class TableSchema {
  private static final Duration LONGEST_STEP = Duration.ofDays(1);
  private final String name;
  private final List<Field> fields;
  private final @Nullable Field time;

  private final @Nullable Duration step;

  private TableSchema(Builder builder) {
    this.step = builder.step;
    this.name = builder.fields.name();
    this.fields = builder.fields.toList();
    this.time = builder.time;
  }

  /**
   * Starts a table.
   *
   * @throws IllegalArgumentException unless the name is up to 64 ASCII letters, digits, '_' and
   *     '-', and starts with a letter or '_'
   */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  public String name() {
    return name;
  }

  /** All fields in the order given, the time among them. */
  public List<Field> fields() {
    return fields;
  }

  /** The field that says from when a row holds; empty if all rows hold from the start. */
  public Optional<Field> time() {
    return Optional.ofNullable(time);
  }

  /** Empty unless {@link Builder#step} gave one. */
  public Optional<Duration> step() {
    return Optional.ofNullable(step);
  }

  /** Each method throws {@link IllegalArgumentException} for a setting that makes no sense. */
  public static final class Builder {
    private final NamedFields fields;
    private @Nullable Field time;

    private @Nullable Duration step;

    private Builder(String name) {
      fields = new NamedFields("table", name);
    }

    /** Adds a field that may be NULL. */
    public Builder field(Field field) {
      fields.add(field);
      return this;
    }

    /**
     * Adds the field that says from when a row holds; NULL means from the start. A row holds until
     * a later one has its value in the table's first unique field.
     */
    public Builder time(Field field) {
      fields.require(time == null, "only one field can be the time");
      fields.addTime(field);
      time = field;
      return this;
    }

    /**
     * How finely its changes take effect. A reading joins the rows that hold at the start of its
     * pane, which by default is as coarse as the windows allow. This makes the panes of the streams
     * that meet the table no longer than the step, and so shows the cloud their times that finely.
     */
    public Builder step(Duration step) {
      fields.require(
          step.compareTo(Duration.ofMillis(1)) >= 0
              && step.compareTo(LONGEST_STEP) <= 0
              && step.equals(Duration.ofMillis(step.toMillis())),
          "step must be a whole number of milliseconds, from 1 ms to one day");
      this.step = step;
      return this;
    }

    /** The table, which needs at least one field. */
    public TableSchema build() {
      fields.require(!fields.toList().isEmpty(), "it needs a field");
      return new TableSchema(this);
    }
  }
}
