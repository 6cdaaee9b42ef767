package io.secstream.compiler.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.COMPARE;
import static io.secstream.api.Operation.MATCH;
import static io.secstream.api.Operation.MULTIPLY;
import static io.secstream.schema.Sensitivity.HIGH;
import static io.secstream.schema.Sensitivity.LOW;
import static io.secstream.schema.Sensitivity.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecCombiner;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The schemes and the tier that each declaration leads to. */
class VertexOperationsTest {
  private static final Grouping EACH = Grouping.shuffle("s");
  private static final Field K = Field.integer("k").withRange(0, 9);

  abstract static class Declaring extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("value");
    }

    @Override
    public void execute(SecTuple reading, Context context) {}
  }

  @EncOperations(
      field = {"a", "b"},
      value = MULTIPLY)
  static final class Multiplies extends Declaring {}

  @EncOperations(field = "a", value = ADD)
  @EncOperations(
      field = {"a", "b"},
      value = MULTIPLY)
  static final class SumsProducts extends Declaring {}

  @EncOperations(field = "a", value = MULTIPLY)
  @EncOperations(
      field = {"a", "b"},
      value = MULTIPLY)
  static final class SquaresAndScales extends Declaring {}

  @EncOperations(
      field = {"a", "b"},
      value = COMPARE)
  static final class Compares extends Declaring {}

  @EncOperations(field = "text", value = COMPARE)
  static final class ComparesText extends Declaring {}

  @EncOperations(field = "text", value = MATCH)
  static final class Matches extends Declaring {}

  @EncOperations(field = "a", value = MATCH)
  static final class MatchesNumber extends Declaring {}

  @EncOperations(
      field = {"a", "k"},
      value = COMPARE)
  static final class ComparesConstant extends Declaring {}

  @EncOperations(
      field = {"a", "k"},
      value = ADD)
  static class AddsConstant extends Declaring {}

  static final class CombinesConstant extends AddsConstant {
    @Override
    public Optional<SecCombiner> combiner() {
      return Optional.of(
          new SecCombiner() {
            @Override
            public List<String> keyFields() {
              return List.of();
            }

            @Override
            public SecTuple combine(SecTuple left, SecTuple right) {
              return left;
            }
          });
    }
  }

  @Test
  void twoSecretsMultiplyUnderElGamalOrWithSaheUnderSmhe() {
    SecTopology app = app(Multiplies.class, EACH, HIGH, HIGH);

    assertThat(schemesOf(app, Scheme.PAILLIER)).containsExactly(Scheme.ELGAMAL, Scheme.ELGAMAL);
    assertThat(schemesOf(app, Scheme.SAHE)).containsExactly(Scheme.SMHE, Scheme.SMHE);
  }

  @Test
  void aSecretWithOnlyPublicFactorsStaysAdditive() {
    assertThat(schemesOf(app(SumsProducts.class, EACH, HIGH, NONE), Scheme.PAILLIER))
        .containsExactly(Scheme.PAILLIER, Scheme.PLAIN);
    assertThat(schemesOf(app(SquaresAndScales.class, EACH, HIGH, NONE), Scheme.PAILLIER))
        .containsExactly(Scheme.ELGAMAL, Scheme.PLAIN);
  }

  @Test
  void lowFieldsAreComparedAndMatchedInTheCloud() {
    assertThat(schemesOf(app(Compares.class, EACH, LOW, LOW), Scheme.PAILLIER))
        .containsExactly(Scheme.ORE, Scheme.ORE);
    assertThat(schemesOf(app(Matches.class, EACH, LOW, LOW), Scheme.PAILLIER))
        .containsExactly(Scheme.SEARCH, Scheme.RANDOM);
  }

  @Test
  void whatTheCloudMayNotOrCannotDoMovesWithItsReason() {
    assertMoves(app(Compares.class, EACH, LOW, HIGH), "compares 'b', which is high");
    assertMoves(app(Compares.class, EACH, LOW, NONE), "the secret 'a' with the public 'b'");
    assertMoves(app(ComparesText.class, EACH, LOW, LOW), "only times and numbers");
    assertMoves(app(Matches.class, EACH, HIGH, LOW), "matches 'text', which is high");
    assertMoves(app(SumsProducts.class, EACH, HIGH, LOW), "split it into two vertices");
    assertMoves(
        app(ComparesConstant.class, EACH.withConstant(K, 1), LOW, LOW),
        "compares 'k', which is high");
    assertMoves(
        app(AddsConstant.class, EACH.withConstant(K, 1), NONE, LOW), "named with no secret field");
  }

  @Test
  void explainNamesAConstantsSchemeAndWhatOrderLeaks() {
    SecTopology app =
        app(ComparesConstant.class, EACH.withConstant(K.withSensitivity(LOW), 1), LOW, LOW);

    assertThat(TopologyCompiler.compile(app, CompileOptions.defaults()).explanation().toJson())
        .contains("given k under ore", Scheme.ORE.leakage());
  }

  @Test
  void aDeclarationThatMakesNoSenseIsRefusedWithoutQuotingASecret() {
    assertRefused(MatchesNumber.class, EACH, "MATCH needs a string");
    assertRefused(AddsConstant.class, EACH, "unknown field 'k'");
    assertRefused(AddsConstant.class, EACH.withConstant(K, 77777), "'k' does not fit");
    assertRefused(AddsConstant.class, EACH.withConstant(K, 1.77777), "'k' does not fit");
    assertRefused(AddsConstant.class, EACH.withConstant(K, List.of(77777)), "'k' does not fit");
    assertRefused(Multiplies.class, EACH.withConstant(Field.integer("a"), 1), "'a' twice");
    assertRefused(AddsConstant.class, EACH.withInitialValue(K, 1), "no state");
    assertRefused(
        CombinesConstant.class, Grouping.global("s").withInitialValue(K, 1), "once in each part");
  }

  private static void assertRefused(
      Class<? extends SecVertex> type, Grouping grouping, String problem) {
    assertThatThrownBy(() -> schemesOf(app(type, grouping, HIGH, HIGH), Scheme.PAILLIER))
        .isInstanceOf(InvalidAppException.class)
        .hasMessageContaining(problem)
        .hasMessageNotContaining("77777");
  }

  private static void assertMoves(SecTopology app, String reason) {
    assertThat(TopologyCompiler.compile(app, CompileOptions.defaults()).explanation().toJson())
        .contains(reason);
    assertThat(schemesOf(app, Scheme.PAILLIER)).isSubsetOf(Scheme.RANDOM, Scheme.PLAIN);
  }

  private static List<Scheme> schemesOf(SecTopology app, Scheme additive) {
    Plan plan =
        TopologyCompiler.compile(app, CompileOptions.defaults().withAdditive(additive)).plan();
    return plan.contract("s").columns().stream().map(column -> column.key().scheme()).toList();
  }

  /** The text has the sensitivity of {@code a}. */
  private static SecTopology app(
      Class<? extends SecVertex> type, Grouping grouping, Sensitivity a, Sensitivity b) {
    StreamSchema stream =
        StreamSchema.builder("s")
            .time(Field.timestamp("ts"))
            .field(Field.integer("a").withSensitivity(a))
            .field(Field.decimal("b", 2).withSensitivity(b))
            .field(Field.string("text").withSensitivity(a))
            .lateness(Duration.ZERO)
            .build();
    return SecTopology.builder("app").stream(stream).vertex("v", type, grouping).build();
  }
}
