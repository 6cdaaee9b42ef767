package io.secstream.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaTest {
  private static final Field TS = Field.timestamp("ts");

  @Test
  void fieldIsHighUnlessToldOtherwiseAndNeverChanges() {
    Field plain = Field.decimal("kw", 3);
    Field changed = plain.withSensitivity(Sensitivity.LOW).withRange(0, 5);

    assertThat(plain.sensitivity()).isEqualTo(Sensitivity.HIGH);
    assertThat(plain.max()).isEmpty();
    assertThat(changed.sensitivity()).isEqualTo(Sensitivity.LOW);
    assertThat(changed.scale()).isEqualTo(3);
  }

  @Test
  void rangeCanMoveWhollyAboveOrBelowTheEarlierOne() {
    Field field = Field.integer("n").withRange(0, 5);

    assertThat(field.withRange(10, 20).min()).contains(BigDecimal.TEN);
    assertThat(field.withRange(-20, -10).max()).contains(BigDecimal.TEN.negate());
  }

  @Test
  void refusedFieldLeavesTheBuilderAsItWas() {
    StreamSchema.Builder builder = stream().field(Field.string("meter"));

    assertThatThrownBy(() -> builder.device(Field.string("METER")))
        .hasMessageContaining("two fields");
    StreamSchema schema = builder.time(TS).lateness(Duration.ZERO).build();
    assertThat(schema.device()).isEmpty();
    assertThat(schema.fields()).extracting(Field::name).containsExactly("meter", "ts");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void senselessSettingIsRefusedWithItsReason(String reason, Runnable setting) {
    assertThatThrownBy(setting::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(reason);
  }

  static Stream<Arguments> senselessSettingIsRefusedWithItsReason() {
    return Stream.of(
        refusal("spaces around it", () -> Field.integer("n ")),
        refusal("field 'kw': scale must be from 0 to 18", () -> Field.decimal("kw", 19)),
        refusal("min is above max", () -> Field.integer("n").withRange(2, 1)),
        refusal("more decimals", () -> Field.decimal("kw", 1).withMax(new BigDecimal("0.25"))),
        refusal(
            "at most 38 digits", () -> Field.integer("n").withMax(new BigDecimal("1e999999999"))),
        refusal("only a number has a min", () -> Field.string("s").withRange(0, 1)),
        refusal("only a string", () -> Field.integer("n").withMaxLengthBytes(4)),
        refusal("from 1 to 65535", () -> Field.string("s").withMaxLengthBytes(0)),
        refusal("must differ", () -> Field.enumeration("e", List.of("a", "a"))),
        refusal(
            "only a timestamp",
            () -> Field.bool("b").withColumn(FileColumn.byFieldName().withFormat("yyyy"))),
        refusal("not a date and time pattern", () -> FileColumn.byFieldName().withFormat("{")),
        refusal("numbered from 1", () -> FileColumn.numbered(List.of(0))),
        refusal("ASCII letters", () -> StreamSchema.builder("a.b")),
        refusal("needs a time field", () -> stream().lateness(Duration.ZERO).build()),
        refusal("needs a lateness", () -> stream().time(TS).build()),
        refusal("must be a timestamp", () -> stream().time(Field.integer("ts"))),
        refusal("a string, an int or an enum", () -> stream().device(Field.decimal("id", 1))),
        refusal("from zero to 100 years", () -> stream().corrections(Duration.ofSeconds(-1))));
  }

  private static Arguments refusal(String reason, Runnable setting) {
    return Arguments.of(reason, setting);
  }

  private static StreamSchema.Builder stream() {
    return StreamSchema.builder("readings");
  }
}
