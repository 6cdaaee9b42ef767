package io.secstream.compiler.internal.explain;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.StreamSchema;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a plan sends, reveals and costs. The components' names, in snake case, are the JSON's keys.
 *
 * @param cloudLearns what the cloud learns whatever the schemes
 */
public record Explanation(
    String app,
    boolean plaintext,
    List<StreamEntry> streams,
    List<FieldEntry> fields,
    List<DerivedValue> derived,
    List<KeptEntry> history,
    List<OperatorEntry> operators,
    List<TrustedWork> trustedWork,
    List<RewriteLog.Entry> rewrites,
    List<Warning> warnings,
    List<String> cloudLearns) {

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(SerializationFeature.INDENT_OUTPUT)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .withConfigOverride(
              List.class,
              lists -> lists.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .build();

  /** The bytes of one reading, which vary only with the length of text. */
  public record Bytes(int min, int max) {
    static final Bytes NONE = new Bytes(0, 0);

    Bytes plus(Bytes other) {
      return new Bytes(min + other.min, max + other.max);
    }

    @Override
    public String toString() {
      return min == max ? Integer.toString(min) : min + "-" + max;
    }
  }

  /**
   * A stream or table.
   *
   * @param kind {@code stream}, {@code table}, or {@code reencrypted} for the rows of a vertex
   * @param aggregateMillis the period over which a device sums readings into one envelope, or zero
   * @param pack the most readings that lie side by side in one envelope
   * @param bytes of all its columns, without the envelope around them
   * @param leakage what it shows apart from its fields
   */
  public record StreamEntry(
      String name,
      String kind,
      long paneMillis,
      long aggregateMillis,
      int pack,
      Bytes bytes,
      List<String> leakage) {}

  /**
   * A field, which is not sent if it has no schemes.
   *
   * @param bytes of all the columns that hold it, those that it shares included
   * @param schemes the labels of its columns' schemes, and {@code ope} if history indexes it so
   * @param packedWith the other fields in its columns
   */
  public record FieldEntry(
      String stream,
      String name,
      String sensitivity,
      List<String> schemes,
      List<KeyFamily> keyFamilies,
      Bytes bytes,
      List<String> packedWith,
      List<String> leakage) {}

  /**
   * A value that is computed before encryption: a field with a formula, or one of the compiler's.
   */
  public record DerivedValue(String stream, String name, String sql, List<Scheme> schemes) {}

  /**
   * What history keeps under one name.
   *
   * @param kind {@code stream} or {@code results}
   * @param retentionMillis zero if there is no limit
   * @param stepMillis to which the times that the cloud sees are rounded down
   */
  public record KeptEntry(
      String name,
      String kind,
      long retentionMillis,
      long stepMillis,
      List<IndexEntry> indexes,
      List<String> leakage) {
    /** As in "History keeps stream beats for 400d". */
    public String summary() {
      return "History keeps %s %s %s"
          .formatted(
              kind.equals("stream") ? kind : "the results of",
              name,
              Phrases.retention(Duration.ofMillis(retentionMillis)));
    }
  }

  /** A field of a kept stream, and its index: {@code equality}, {@code ope} or {@code mope}. */
  public record IndexEntry(String field, String index) {}

  /**
   * An operator of any tier.
   *
   * @param does its steps, in order
   * @param reason why it is in the trusted tier; null in the other tiers
   */
  public record OperatorEntry(
      String name,
      String kind,
      String tier,
      String stream,
      List<Input> inputs,
      List<String> does,
      @Nullable String reason) {}

  /** The operator whose output another reads. */
  public record Input(String name, String tier) {}

  /**
   * Something that the app's author may not have meant.
   *
   * @param subject a stream, table, query or vertex
   * @param mend what would remove it
   */
  public record Warning(String kind, String subject, String problem, String mend) {}

  /** What one query or vertex costs the trusted tier. */
  public record TrustedWork(String name, String perReading, String perWindow) {}

  /**
   * Explains a plan.
   *
   * @param trustedReasons why a query or vertex runs wholly in the trusted tier, by its name
   */
  public static Explanation of(
      SecTopology topology,
      Plan plan,
      List<StreamSchema> schemas,
      Map<String, String> trustedReasons,
      List<RewriteLog.Entry> rewrites) {
    PlanView view = new PlanView(topology, plan, schemas);
    Leakage leakage = new Leakage(view);
    List<ContractAccount> contracts =
        view.sheets().stream().map(sheet -> new ContractAccount(sheet, leakage)).toList();
    return new Explanation(
        plan.app(),
        plan.plaintext(),
        contracts.stream().map(ContractAccount::stream).toList(),
        contracts.stream().flatMap(contract -> contract.fields().stream()).toList(),
        contracts.stream().flatMap(contract -> contract.derived().stream()).toList(),
        new HistoryAccount(view).entries(),
        new OperatorAccount(view, trustedReasons).entries(),
        new WorkAccount(view).entries(),
        rewrites,
        new Warnings(view, leakage, trustedReasons).all(),
        leakage.ofApp());
  }

  /** Reads what {@link #toJson} gave, or nothing if it is in no form that this release knows. */
  public static Optional<Explanation> parse(String json) {
    try {
      return Optional.of(JSON.readValue(json, Explanation.class));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  /** Text for a terminal of 100 columns, ending in a line feed. */
  public String toTable() {
    return ExplanationTable.render(this);
  }

  /** The operators as a Graphviz graph, coloured by tier. */
  public String toDot() {
    return DotGraph.render(PlanGraph.of(this));
  }

  /** The same graph as a picture that needs nothing else to show. */
  public String toSvg() {
    return SvgGraph.render(PlanGraph.of(this));
  }

  /** One JSON object, ending in a line feed. */
  public String toJson() {
    try {
      return JSON.writeValueAsString(this) + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
