package io.secstream.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.secstream.api.SecTopology;
import io.secstream.api.VertexException;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.value.Value;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.schema.InvalidReadingException;
import io.secstream.testkit.internal.PlanDriver;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a topology in the caller's thread, with no broker: devices encrypt, the cloud's stages
 * compute on real ciphertexts, and the trusted tier opens the results.
 *
 * <pre>{@code
 * TopologyDriver driver = TopologyDriver.of(new Totals().topology());
 * driver.publish("readings", Map.of("meter", "a", "kw", 1.5));
 * driver.publish("readings", Map.of("meter", "a", "kw", 2));
 * assertEquals(List.of("a,1.500", "a,3.500"), driver.lines("running"));
 * }</pre>
 *
 * <p>Each call returns when all that it caused is done and committed. Between calls every vertex is
 * made anew from its stored state, so one that relies on its instance fields fails here as it would
 * after a restart. Within a call, work may be repeated from the last commit.
 *
 * <p>Once the input has {@linkplain #end ended}, results can still be read. Once a call has thrown
 * {@link VertexException}, they cannot. A call that comes too late throws {@link
 * IllegalStateException}.
 *
 * <p>Paillier keys have 1024 bits, to be quick to make, unless the topology's sums need more room.
 * A driver needs no closing, and belongs to one thread.
 */
public final class TopologyDriver {
  private final PlanDriver driver;
  private final int groups;
  private final Set<String> publishedTables = new HashSet<>();
  private Instant now;
  private boolean ended;
  private @Nullable VertexException failure;

  private TopologyDriver(Builder builder) {
    try {
      driver = new PlanDriver(builder.topology, builder.options, builder.groups, builder.seed);
    } catch (InvalidAppException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    groups = builder.groups;
    now = builder.start;
  }

  /**
   * A driver with the {@link Builder}'s defaults.
   *
   * @throws IllegalArgumentException if the topology does not compile
   */
  public static TopologyDriver of(SecTopology topology) {
    return builder(topology).build();
  }

  /** Starts a driver with other settings than the defaults. */
  public static Builder builder(SecTopology topology) {
    return new Builder(topology);
  }

  /**
   * Has the device that the reading names encrypt and send it. Values are numbers, {@code String}s,
   * {@code Boolean}s and {@code Instant}s. A field that is left out is NULL, but for the time,
   * which is then {@link #now}. If the stream has {@code aggregate} or {@code pack}, the device may
   * hold the reading until any call that moves the clock, changes keys or tables, or ends the
   * input.
   *
   * @throws IllegalArgumentException if the topology has no such stream
   * @throws InvalidReadingException if the reading does not fit the stream
   * @throws VertexException if a vertex fails
   */
  public void publish(String stream, Map<String, ?> reading) {
    requireRunning();
    Map<String, @Nullable Object> timed = new HashMap<>(reading);
    String timeField = driver.plan().contract(stream).timeField();
    if (!timed.containsKey(timeField)) {
      timed.put(timeField, now);
    }
    driver.publish(stream, timed);
    settle();
  }

  /**
   * Encrypts a table and replaces all its rows, whose values are as for {@link #publish}. A table's
   * first rows hold from the beginning of time, and later ones for the panes that start at or after
   * {@link #now}. Readings that were published before keep the rows that they met.
   *
   * @throws IllegalArgumentException if the topology has no such table
   * @throws InvalidReadingException if the rows do not fit the table
   */
  public void publishTable(String table, List<? extends Map<String, ?>> rows) {
    requireRunning();
    driver.publishTable(table, rows, publishedTables.contains(table) ? now : null);
    publishedTables.add(table);
    settle();
  }

  /** The manual clock, which only {@link #advance} and {@link #advanceTo} move. */
  public Instant now() {
    return now;
  }

  /** As {@link #advanceTo}, by a span of time. */
  public void advance(Duration span) {
    advanceTo(now.plus(span));
  }

  /**
   * Moves the clock on. Each stream's watermark follows, less its lateness: with five minutes, the
   * window that ends at 11:00 closes, and a timer for 11:00 fires, when the clock reaches 11:05.
   *
   * @throws IllegalArgumentException if the time is before {@link #now}
   * @throws VertexException if a vertex fails
   */
  public void advanceTo(Instant time) {
    requireRunning();
    if (time.isBefore(now)) {
      throw new IllegalArgumentException(
          "the clock is at " + now + " and cannot go back to " + time);
    }
    now = time;
    driver.tick(time);
    settle();
  }

  /**
   * Gives every group a new key set, under which its devices send from now on. The old ones are
   * retired, so state that is keyed by device is re-encrypted.
   */
  public void rotateKeys() {
    requireRunning();
    for (int group = 0; group < groups; group++) {
      driver.retire(driver.rotate(group));
    }
    settle();
  }

  /**
   * Ends the input, as a file ends: all windows close, and the timers that are set fire.
   *
   * @throws VertexException if a vertex fails
   */
  public void end() {
    requireRunning();
    ended = true;
    driver.end();
    settle();
  }

  /**
   * The latest revision of each row that a query or vertex has given so far, by time and then by
   * key or order of emission. A row maps each column, in order, to a {@code BigDecimal}, {@code
   * String}, {@code Boolean} or {@code Instant}, or to null for NULL.
   *
   * @throws IllegalArgumentException if the topology has no such query or vertex
   * @throws IllegalStateException if a row could not be computed, saying why
   */
  public List<Map<String, @Nullable Object>> rows(String name) {
    List<String> columns = columnsOf(name);
    return valuesOf(name).map(values -> rowOf(columns, values)).toList();
  }

  /**
   * The {@link #rows} as text, with commas between the values and nothing quoted. Numbers are
   * plain, times are in ISO 8601 at the topology's zone, and NULL is empty.
   */
  public List<String> lines(String name) {
    ZoneId zone = driver.plan().timezone();
    return valuesOf(name)
        .map(values -> values.stream().map(value -> value.toText(zone)).collect(joining(",")))
        .toList();
  }

  /** How many readings came too late for at least one query or vertex. */
  public long lateReadings() {
    requireSound();
    return driver.tally().getLate();
  }

  /**
   * Whether the cloud runs this vertex. If not, {@link #explain} says why.
   *
   * @throws IllegalArgumentException if the topology has no such vertex
   */
  public boolean runsInCloud(String vertex) {
    for (Stage stage : driver.plan().stages()) {
      if (stage.operators().stream()
          .anyMatch(step -> step instanceof Operator.RunVertex && step.name().equals(vertex))) {
        return stage.tier() == Tier.CLOUD;
      }
    }
    throw new IllegalArgumentException("the topology has no vertex '" + vertex + "'");
  }

  /** What {@code secstream explain} prints for the topology. */
  public String explain() {
    return driver.explanation().toTable();
  }

  private List<String> columnsOf(String name) {
    Map<String, List<String>> all = driver.plan().resultColumns();
    List<String> columns = all.get(name);
    if (columns == null) {
      throw new IllegalArgumentException(
          "the topology has no query or vertex '"
              + name
              + "'; "
              + Mends.choose(name, List.copyOf(all.keySet())));
    }
    return columns;
  }

  private Stream<List<Value>> valuesOf(String name) {
    columnsOf(name);
    requireSound();
    return driver.results(name).stream()
        .map(
            result -> {
              if (result.failure() != null) {
                throw new IllegalStateException(
                    "a row of '" + name + "' failed: " + result.failure());
              }
              return result.values();
            });
  }

  private static Map<String, @Nullable Object> rowOf(List<String> columns, List<Value> values) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      row.put(columns.get(i), objectOf(values.get(i)));
    }
    return Collections.unmodifiableMap(row);
  }

  private static @Nullable Object objectOf(Value value) {
    if (value instanceof Value.Decimal number) {
      return number.value();
    } else if (value instanceof Value.Text text) {
      return text.value();
    } else if (value instanceof Value.Bool flag) {
      return flag.value();
    } else if (value instanceof Value.Time time) {
      return Instant.ofEpochMilli(time.epochMillis());
    } else if (value instanceof Value.Null) {
      return null;
    }
    throw new IllegalStateException("a result holds a quotient that was not rounded");
  }

  private void settle() {
    try {
      driver.settle();
    } catch (StageException e) {
      failure =
          new VertexException(
              String.valueOf(e.getMessage()), Objects.requireNonNullElse(e.getCause(), e));
      throw failure;
    }
  }

  /** A stage that failed has taken half a batch, and would take that half again. */
  private void requireSound() {
    if (failure != null) {
      throw new IllegalStateException("a vertex has failed; make a new driver", failure);
    }
  }

  private void requireRunning() {
    requireSound();
    if (ended) {
      throw new IllegalStateException("the input has ended; make a new driver");
    }
  }

  /**
   * A driver's settings. Each method throws {@link IllegalArgumentException} for one that makes no
   * sense.
   */
  public static final class Builder {
    private final SecTopology topology;
    private CompileOptions options = CompileOptions.defaults().withPartitions(3);
    private int groups = 2;
    private long seed;
    private Instant start = Instant.parse("2025-01-01T00:00:00Z");

    private Builder(SecTopology topology) {
      this.topology = requireNonNull(topology);
    }

    /** The partitions of each stream; 3 by default. */
    public Builder partitions(int partitions) {
      options = options.withPartitions(partitions);
      return this;
    }

    /** The groups that devices are spread over by name, each with its own key set; 2 by default. */
    public Builder groups(int groups) {
      if (groups < 1) {
        throw new IllegalArgumentException("devices need at least one group");
      }
      this.groups = groups;
      return this;
    }

    /**
     * The scheme for sums: {@code paillier}, which is the default, {@code sahe} or {@code
     * ec-elgamal}.
     */
    public Builder additive(String scheme) {
      List<Scheme> schemes = List.of(Scheme.PAILLIER, Scheme.SAHE, Scheme.EC_ELGAMAL);
      List<String> names = schemes.stream().map(Scheme::label).toList();
      if (!names.contains(scheme)) {
        throw new IllegalArgumentException(
            "the driver has no scheme '" + scheme + "'; " + Mends.choose(scheme, names));
      }
      options = options.withAdditive(schemes.get(names.indexOf(scheme)));
      return this;
    }

    /** Turns encryption off, as {@code --plaintext} does. */
    public Builder plaintext() {
      options = options.withPlaintext(true);
      return this;
    }

    /** Where the clock starts; 2025-01-01T00:00:00Z by default. */
    public Builder startAt(Instant time) {
      start = requireNonNull(time);
      return this;
    }

    /** Decides in which order partitions run, and when work is repeated; 0 by default. */
    public Builder seed(long seed) {
      this.seed = seed;
      return this;
    }

    /**
     * Compiles the topology and makes its keys.
     *
     * @throws IllegalArgumentException if the topology does not compile
     */
    public TopologyDriver build() {
      return new TopologyDriver(this);
    }
  }
}
