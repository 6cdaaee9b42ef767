package io.secstream.api;

import static java.util.Objects.requireNonNull;

import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * An app: streams and tables, and the queries and vertices that read them. It names no scheme and
 * no key.
 *
 * <pre>{@code
 * SecTopology.builder("billing")
 *     .stream(readings)
 *     .query("hourly", "SELECT window_start, SUM(kw) AS total FROM TABLE(TUMBLE(...")
 *     .vertex("running", RunningTotal.class, Grouping.fields("readings", "meter"))
 *     .build();
 * }</pre>
 */
public final class SecTopology {
  private static final Pattern APP_NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_-]{0,63}");
  private static final Pattern NODE_NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,63}");

  private final String name;
  private final ZoneId timezone;
  private final List<StreamSchema> streams;
  private final List<TableSchema> tables;
  private final List<QueryNode> queries;
  private final List<VertexNode> vertices;

  private final Map<String, Double> rates;
  private final Map<String, Boolean> reencryptions;
  private final Map<String, History> history;

  private SecTopology(Builder builder) {
    rates = Map.copyOf(builder.rates);
    reencryptions = Map.copyOf(builder.reencryptions);
    history = Collections.unmodifiableMap(new LinkedHashMap<>(builder.history));
    name = builder.name;
    timezone = builder.timezone;
    streams = List.copyOf(builder.streams);
    tables = List.copyOf(builder.tables);
    queries = List.copyOf(builder.queries);
    vertices = List.copyOf(builder.vertices);
  }

  /**
   * Starts an app, whose name is part of the names of its topics.
   *
   * @throws IllegalArgumentException unless the name is up to 64 ASCII letters, digits, '_' and '-'
   */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  public String name() {
    return name;
  }

  public ZoneId timezone() {
    return timezone;
  }

  public List<StreamSchema> streams() {
    return streams;
  }

  public List<TableSchema> tables() {
    return tables;
  }

  public List<QueryNode> queries() {
    return queries;
  }

  public List<VertexNode> vertices() {
    return vertices;
  }

  /** What {@link Builder#rate} was given. */
  public Map<String, Double> rates() {
    return rates;
  }

  /** What {@link Builder#reencrypt} was given. */
  public Map<String, Boolean> reencryptions() {
    return reencryptions;
  }

  /** What {@link Builder#history} was given. */
  public Map<String, History> history() {
    return history;
  }

  /** A SQL query of a topology. */
  public static final class QueryNode {
    private final String name;
    private final String sql;

    private final Emit emit;

    private QueryNode(String name, String sql, Emit emit) {
      this.emit = requireNonNull(emit);
      this.name = name;
      this.sql = requireNonNull(sql);
    }

    public String name() {
      return name;
    }

    public String sql() {
      return sql;
    }

    public Emit emit() {
      return emit;
    }
  }

  /** A vertex of a topology. */
  public static final class VertexNode {
    private final String name;
    private final Class<? extends SecVertex> type;
    private final Grouping grouping;

    private VertexNode(String name, Class<? extends SecVertex> type, Grouping grouping) {
      this.name = name;
      this.type = requireNonNull(type);
      this.grouping = requireNonNull(grouping);
    }

    public String name() {
      return name;
    }

    public Class<? extends SecVertex> type() {
      return type;
    }

    public Grouping grouping() {
      return grouping;
    }
  }

  /**
   * Collects an app's parts. Their names must differ by more than case; each method throws {@link
   * IllegalArgumentException} for one that cannot be used.
   */
  public static final class Builder {
    private final String name;
    private final Set<String> takenNames = new HashSet<>();
    private final List<StreamSchema> streams = new ArrayList<>();
    private final List<TableSchema> tables = new ArrayList<>();
    private final List<QueryNode> queries = new ArrayList<>();
    private final List<VertexNode> vertices = new ArrayList<>();
    private final Map<String, Double> rates = new HashMap<>();
    private final Map<String, Boolean> reencryptions = new HashMap<>();
    private final Map<String, History> history = new LinkedHashMap<>();
    private ZoneId timezone = ZoneOffset.UTC;

    private Builder(String name) {
      if (!APP_NAME.matcher(name).matches()) {
        throw new IllegalArgumentException(
            "the app's name '" + name + "' must be up to 64 ASCII letters, digits, '_' and '-'");
      }
      this.name = name;
    }

    /** The zone of windows, and of times in files that name none. UTC by default. */
    public Builder timezone(ZoneId timezone) {
      this.timezone = requireNonNull(timezone);
      return this;
    }

    /** Adds a stream that devices send. */
    public Builder stream(StreamSchema stream) {
      take(stream.name());
      streams.add(stream);
      return this;
    }

    /** Adds a table that queries can join. */
    public Builder table(TableSchema table) {
      take(table.name());
      tables.add(table);
      return this;
    }

    /** A query whose windows are given when they close. */
    public Builder query(String name, String sql) {
      return query(name, sql, Emit.onClose());
    }

    /** A query whose open windows may be given too. */
    public Builder query(String name, String sql, Emit emit) {
      queries.add(new QueryNode(takeResultName(name), sql, emit));
      return this;
    }

    /** Adds a vertex, whose results go by this name. */
    public Builder vertex(String name, Class<? extends SecVertex> type, Grouping grouping) {
      vertices.add(new VertexNode(takeResultName(name), type, grouping));
      return this;
    }

    /**
     * Says how many rows a stream, query or vertex is expected to give. The planner weighs
     * re-encryption by it; results never depend on it.
     */
    public Builder rate(String name, double rowsPerSecond) {
      if (!Double.isFinite(rowsPerSecond) || rowsPerSecond <= 0) {
        throw new IllegalArgumentException(
            "the rate of '" + name + "' must be a number above zero");
      }
      rates.put(requireNonNull(name), rowsPerSecond);
      return this;
    }

    /**
     * Overrules the planner on the rows of a vertex that others read. If {@code wanted}, the
     * trusted tier encrypts them anew for the cloud, which needs a vertex that runs in the cloud
     * and has no combiner. If not, it runs their readers itself.
     */
    public Builder reencrypt(String vertex, boolean wanted) {
      reencryptions.put(requireNonNull(vertex), wanted);
      return this;
    }

    /**
     * Keeps a stream's readings, or the results of a query or vertex, in the history database. The
     * stream must have neither {@code aggregate} nor {@code pack}, and the vertex must declare
     * {@link SecVertex#outputTypes}.
     */
    public Builder history(String name, History settings) {
      if (history.keySet().stream().anyMatch(name::equalsIgnoreCase)) {
        throw new IllegalArgumentException("the history of '" + name + "' is given twice");
      }
      history.put(name, requireNonNull(settings));
      return this;
    }

    /**
     * The app. Its SQL, declarations and history are checked later, by the compiler.
     *
     * @throws IllegalArgumentException if it has no stream, or no query, vertex or history
     */
    public SecTopology build() {
      if (streams.isEmpty() || (queries.isEmpty() && vertices.isEmpty() && history.isEmpty())) {
        throw new IllegalArgumentException(
            "app '" + name + "' needs at least one stream, and a query or vertex, or a history");
      }
      return new SecTopology(this);
    }

    /** Results are written to files of this name, beside rejected.csv. */
    private String takeResultName(String node) {
      if (!NODE_NAME.matcher(node).matches()) {
        throw new IllegalArgumentException(
            "the name '" + node + "' must be up to 64 letters, digits, '_' and '-'");
      }
      if (node.equalsIgnoreCase("rejected")) {
        throw new IllegalArgumentException("the name 'rejected' is kept for rejected rows");
      }
      take(node);
      return node;
    }

    private void take(String node) {
      if (!takenNames.add(node.toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException(
            "two of the streams, tables, queries and vertices are named '" + node + "'");
      }
    }
  }
}
