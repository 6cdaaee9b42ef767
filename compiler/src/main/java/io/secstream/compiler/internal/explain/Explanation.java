package io.secstream.compiler.internal.explain;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.schema.StreamSchema;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    List<OperatorEntry> operators,
    List<TrustedWork> trustedWork,
    List<RewriteLog.Entry> rewrites,
    List<String> cloudLearns) {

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

  /** A stream, whose bytes are those of all its columns, without the envelope around them. */
  public record StreamEntry(String name, long paneMillis, Bytes bytes) {}

  /**
   * A field, which is masked if it has no schemes.
   *
   * @param bytes of all the columns that hold it, those that it shares included
   * @param packedWith the other fields in its columns
   */
  public record FieldEntry(
      String stream,
      String name,
      String sensitivity,
      List<Scheme> schemes,
      List<KeyFamily> keyFamilies,
      Bytes bytes,
      List<String> packedWith,
      List<String> leakage) {}

  /**
   * An operator of any tier.
   *
   * @param reason why it is in the trusted tier; null in the other tiers
   */
  public record OperatorEntry(
      String name, String kind, String tier, String stream, String does, @Nullable String reason) {}

  /** What one query or vertex costs the trusted tier. */
  public record TrustedWork(String name, String perReading, String perWindow) {}

  /**
   * Explains a plan.
   *
   * @param trustedReasons why a query or vertex runs wholly in the trusted tier, by its name
   */
  public static Explanation of(
      Plan plan,
      List<StreamSchema> schemas,
      Map<String, String> trustedReasons,
      List<RewriteLog.Entry> rewrites) {
    List<StreamEntry> streams = new ArrayList<>();
    List<FieldEntry> fields = new ArrayList<>();
    for (StreamSchema schema : schemas) {
      ContractAccount account = new ContractAccount(plan.contract(schema.name()), schema);
      streams.add(account.stream());
      schema.fields().stream()
          .filter(field -> !field.name().equals(TablePlan.UNUSED_TIME))
          .forEach(field -> fields.add(account.field(field)));
    }
    OperatorAccount operators = new OperatorAccount(plan, trustedReasons);
    return new Explanation(
        plan.app(),
        plan.sources().stream().anyMatch(source -> source.contract().plaintext()),
        List.copyOf(streams),
        List.copyOf(fields),
        operators.entries(),
        operators.trustedWork(),
        rewrites,
        List.of(
            "each device's pseudonym, which links its readings across epochs",
            "when each reading arrives, and its pane",
            "how many readings each device sends, and how many fall in each window and group",
            "the size of each record",
            "the schema with its ranges, and the part of the plan that it runs"));
  }

  /** Text for a terminal of 100 columns, ending in a line feed. */
  public String toTable() {
    return ExplanationTable.render(this);
  }

  /** One JSON object, ending in a line feed. */
  public String toJson() {
    try {
      return JsonMapper.builder()
              .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
              .enable(SerializationFeature.INDENT_OUTPUT)
              .build()
              .writeValueAsString(this)
          + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
