package io.secstream.compiler.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.CARRY;
import static io.secstream.api.Operation.MULTIPLY;
import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.compile;
import static io.secstream.compiler.internal.Apps.hourly;
import static io.secstream.compiler.internal.Apps.none;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@code explain} says of vertices, and of nodes that feed each other. */
class ExplainedChainsTest {
  private static final Field PRICE = Field.integer("price").withRange(0, 99);

  @EncOperations(
      field = {"a", "b"},
      value = ADD)
  @EncOperations(field = "c", value = CARRY)
  static final class Sum extends SecVertex {
    @Override
    public List<Field> outputTypes() {
      return List.of(digit("x"), digit("c"));
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.add(reading.field("a"), reading.field("b")), reading.field("c"));
    }
  }

  @EncOperations(
      field = {"x", "c"},
      value = MULTIPLY)
  static final class Product extends Vertices.Ticks {}

  @EncOperations(
      field = {"kw", "prices.price"},
      value = MULTIPLY)
  static final class Bill extends Vertices.Ticks {}

  static final class Timed extends Vertices.AddsKw {
    @Override
    public void onTimer(Context context) {
      context.emit(context.time());
    }
  }

  @Test
  void aReencryptedChainMatchesItsGoldenFile() throws IOException {
    GoldenFiles.check(
        Map.of(
            "reencrypted.explain.txt",
            compile(chain().reencrypt("sums", true)).explanation().toTable()));
  }

  @Test
  void aChainThatFinishesInTheTrustedTierSaysWhy() {
    Explanation plan = compile(chain().reencrypt("sums", false)).explanation();

    assertThat(plan.streams())
        .extracting(Explanation.StreamEntry::name)
        .containsExactly("readings");
    assertThat(edges(plan))
        .containsExactly(
            "device readings > cloud sums",
            "cloud sums > trusted sums",
            "trusted sums > trusted products");
    assertThat(plan.operators().get(3).reason())
        .contains("not re-encrypted: the app rules that out");
    assertThat(plan.trustedWork().get(1).perReading())
        .isEqualTo("takes any row that sums gives; runs the vertex");
  }

  @Test
  void aVertexThatReadsAWindowsRowsCostsNothingPerReading() {
    Explanation plan =
        compile(
                app(METER, KW)
                    .query("hours", hourly("SUM(kw) AS kw"))
                    .vertex("v", Vertices.AddsKw.class, Grouping.global("hours")))
            .explanation();

    assertThat(plan.trustedWork().get(1))
        .isEqualTo(
            new Explanation.TrustedWork(
                "v", "nothing", "takes any row that hours gives; runs the vertex"));
    assertThat(plan.warnings()).extracting(Explanation.Warning::subject).doesNotContain("v");
  }

  @Test
  void onlyAVertexWithoutTimersIsWarnedOfItsRows() {
    Grouping byMeter = Grouping.fields("readings", "meter");
    Explanation plan =
        compile(
                app(Field.string("meter"), KW)
                    .vertex("each", Vertices.AddsKw.class, byMeter)
                    .vertex("timed", Timed.class, byMeter))
            .explanation();

    assertThat(plan.warnings())
        .extracting(Explanation.Warning::kind, Explanation.Warning::subject)
        .containsExactly(tuple("trusted-work-per-reading", "each"));
  }

  @Test
  void aBroadcastHasItsOwnOperatorInEitherTier() {
    assertThat(edges(billing(none(PRICE))))
        .containsExactlyInAnyOrder(
            "device readings > cloud bills",
            "device prices > cloud bills#broadcast",
            "cloud bills#broadcast > cloud bills",
            "cloud bills > trusted bills",
            "cloud bills > trusted bills#state");
    assertThat(edges(billing(PRICE)))
        .containsExactlyInAnyOrder(
            "device readings > cloud bills",
            "device prices > cloud bills#broadcast",
            "cloud bills#broadcast > trusted bills",
            "cloud bills > trusted bills");
  }

  private static Explanation billing(Field price) {
    StreamSchema prices =
        StreamSchema.builder("prices")
            .time(none(Field.timestamp("ts")))
            .field(price)
            .lateness(Duration.ZERO)
            .build();
    return compile(
            app(METER, KW).stream(prices)
                .vertex(
                    "bills",
                    Bill.class,
                    Grouping.fields("readings", "meter").withBroadcast("prices")))
        .explanation();
  }

  private static SecTopology.Builder chain() {
    return app(METER, digit("a"), digit("b"), digit("c"))
        .vertex("sums", Sum.class, Grouping.shuffle("readings"))
        .vertex("products", Product.class, Grouping.shuffle("sums"));
  }

  private static Field digit(String name) {
    return Field.integer(name).withRange(0, 9);
  }

  private static List<String> edges(Explanation plan) {
    return plan.operators().stream()
        .flatMap(
            to ->
                to.inputs().stream()
                    .map(
                        from ->
                            "%s %s > %s %s"
                                .formatted(from.tier(), from.name(), to.tier(), to.name())))
        .toList();
  }
}
