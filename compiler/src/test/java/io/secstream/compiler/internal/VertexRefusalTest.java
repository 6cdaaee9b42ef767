package io.secstream.compiler.internal;

import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.columns;
import static io.secstream.compiler.internal.Apps.low;
import static io.secstream.compiler.internal.Apps.plan;
import static io.secstream.compiler.internal.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.Operation;
import io.secstream.api.SecCombiner;
import io.secstream.api.SecTopology;
import io.secstream.api.SecVertex;
import io.secstream.schema.Field;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class VertexRefusalTest {
  private static final Grouping SHUFFLE = Grouping.shuffle("readings");

  @EncOperations(field = "kwh", value = Operation.ADD)
  static final class Misspelt extends Vertices.Ticks {}

  @EncOperations(field = "meter", value = Operation.ADD)
  static final class AddsText extends Vertices.Ticks {}

  @EncOperations(
      field = "kw",
      value = {})
  static final class DeclaresNothing extends Vertices.Ticks {}

  abstract static class Abstract extends Vertices.Ticks {}

  static final class FailsToLoad extends Vertices.Ticks {
    static final int SETTING = Integer.parseInt("unset");
  }

  static final class EmitsNothing extends Vertices.Ticks {
    @Override
    public List<String> outputFields() {
      return List.of();
    }
  }

  static final class RepeatsOutput extends Vertices.Ticks {
    @Override
    public List<String> outputFields() {
      return List.of("total", "total");
    }
  }

  static final class LeavesOutputUnnamed extends Vertices.Ticks {
    @Override
    public List<String> outputFields() {
      return Arrays.asList("total", null);
    }
  }

  static final class Throws extends Vertices.Ticks {
    @Override
    public List<String> outputFields() {
      throw new IllegalStateException("not ready");
    }
  }

  static final class HasNoStep extends Vertices.Ticks {
    @Override
    public Duration timeStep() {
      return null;
    }
  }

  static final class StepsTooFinely extends Vertices.Ticks {
    @Override
    public Duration timeStep() {
      return Duration.ofNanos(1_500_000);
    }
  }

  static final class CombinesByUnknownField extends Vertices.Ticks {
    @Override
    public Optional<SecCombiner> combiner() {
      return Optional.of(new Vertices.KeepsFirst(List.of("tmie")));
    }
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of(Misspelt.class, "unknown field 'kwh'; did you mean 'kw'?"),
        Arguments.of(AddsText.class, "ADD needs a number, but 'meter' has the type string"),
        Arguments.of(DeclaresNothing.class, "at least one field and one operation"),
        Arguments.of(Abstract.class, "not abstract"),
        Arguments.of(FailsToLoad.class, "cannot be loaded: java.lang.NumberFormatException"),
        Arguments.of(EmitsNothing.class, "outputFields() is empty"),
        Arguments.of(RepeatsOutput.class, "outputFields() has 'total' twice"),
        Arguments.of(LeavesOutputUnnamed.class, "outputFields() has an empty name"),
        Arguments.of(
            Throws.class, "outputFields() threw java.lang.IllegalStateException: not ready"),
        Arguments.of(HasNoStep.class, "timeStep() returned null"),
        Arguments.of(StepsTooFinely.class, "it must be a whole number of milliseconds"),
        Arguments.of(CombinesByUnknownField.class, "output field 'tmie'; did you mean 'time'?"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aWrongDeclarationIsRefusedWithTheVertexAndItsClass(
      Class<? extends SecVertex> type, String message) {
    assertThat(refusal(app(METER, KW).vertex("v", type, SHUFFLE)))
        .startsWith("vertex 'v' (" + type.getName() + "): ")
        .contains(message);
  }

  @Test
  void aWrongGroupingIsRefused() {
    assertThat(refusalOf(Grouping.global("reading")))
        .endsWith("unknown stream 'reading'; did you mean 'readings'?");
    assertThat(refusalOf(Grouping.fields("readings", "Meter")))
        .endsWith("unknown field 'Meter'; did you mean 'meter'?");
    assertThat(refusalOf(Grouping.fields("readings", "meter", "meter")))
        .contains("its grouping has 'meter' twice");
  }

  @Test
  void onlyFieldsOfOneKindCanBeComparedInEitherTier() {
    Field a = Field.enumeration("a", List.of("on", "off"));
    Field reordered = Field.enumeration("b", List.of("off", "on"));

    assertThat(refusal(comparing(a, reordered))).contains("names 'a' and 'b' together");
    assertThat(refusal(comparing(low(a), low(Field.string("b"))))).contains("cannot be compared");
    assertThat(columns(plan(comparing(a, Field.enumeration("b", a.values()))))).hasSize(2);
  }

  private static SecTopology.Builder comparing(Field a, Field b) {
    return app(METER, a, b).vertex("v", Vertices.ComparesAWithB.class, SHUFFLE);
  }

  private static String refusalOf(Grouping grouping) {
    return refusal(app(METER).vertex("v", Vertices.Ticks.class, grouping));
  }
}
