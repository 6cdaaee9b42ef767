package io.secstream.protocol.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.protocol.internal.codec.Literals;
import io.secstream.schema.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTest {
  private static final ValueType KW = ValueType.of(Field.decimal("kw", 2).withRange(-10, 10));

  @ParameterizedTest
  @CsvSource({
    "1.005, 1.01",
    "-1.005, -1.01",
    "0.005, 0.01",
    "0.00499, 0.00",
    "10.004, 10.00",
    "1e-999999999, 0.00",
    "0e999999999, 0.00"
  })
  void extraDecimalsAreRoundedHalfAwayFromZero(BigDecimal given, BigDecimal rounded) {
    assertThat(KW.accept("kw", Value.from(given))).isEqualTo(Value.from(rounded));
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.005", "-10.005", "1E+999999999"})
  void numberOutsideTheRangeIsRefused(BigDecimal number) {
    assertThatThrownBy(() -> KW.accept("kw", Value.from(number)))
        .hasMessage("kw: " + number + " is outside the range -10 to 10");
  }

  @Test
  void textIsMeasuredInBytesAndMustBeUnicode() {
    ValueType type = new ValueType.Textual(4);

    assertThat(type.accept("s", Value.from("Süd"))).isEqualTo(Value.from("Süd"));
    assertThatThrownBy(() -> type.accept("s", Value.from("Süde"))).hasMessageContaining("5 bytes");
    assertThatThrownBy(() -> type.accept("s", Value.from("\ud83d")))
        .hasMessageContaining("surrogate");
  }

  @Test
  void typesThatTwoBytesCannotEncodeAreRefused() {
    List<String> tooMany = IntStream.range(0, 65_537).mapToObj(Integer::toString).toList();

    assertThatThrownBy(() -> new ValueType.Enumerated(tooMany)).hasMessageContaining("65536");
    assertThatThrownBy(() -> new ValueType.Textual(65_536)).hasMessageContaining("65535");
  }

  @Test
  void floatingPointIsTakenAsItIsWritten() {
    assertThat(List.of(Value.from(0.1), Value.from(0.1f)))
        .containsOnly(Value.from(new BigDecimal("0.1")));
  }

  @Test
  void objectThatIsNoValueIsRefused() {
    assertThat(List.of(Double.POSITIVE_INFINITY, Instant.MAX, 'c', LocalDate.EPOCH))
        .allSatisfy(
            object ->
                assertThatThrownBy(() -> Value.from(object))
                    .isInstanceOf(IllegalArgumentException.class));
  }

  @Test
  void orderPutsNullFirstAndIgnoresScale() {
    assertThat(Stream.of(Value.of(10), Value.ofNull(), Value.from(9.5)).sorted(Value.ORDER))
        .containsExactly(Value.ofNull(), Value.from(9.5), Value.of(10));
    assertThat(Value.ORDER.compare(Value.of(1), Value.from(new BigDecimal("1.00")))).isZero();
  }

  @Test
  void encodingsArePinned() {
    ValueType text = new ValueType.Textual(15);

    assertThat(hex(KW, false, -2.5)).isEqualTo("01ff06");
    assertThat(hex(KW, false, null)).isEqualTo("000000");
    assertThat(hex(new ValueType.Logical(), false, true)).isEqualTo("010001");
    assertThat(hex(new ValueType.Enumerated(List.of("a", "b", "c")), false, "c"))
        .isEqualTo("010002");
    assertThat(hex(new ValueType.Temporal(-5), false, Instant.ofEpochMilli(-2)))
        .isEqualTo("01fffffffffffffffe");
    assertThat(hex(text, false, "ü")).isEqualTo("010002c3bc" + "00".repeat(11));
    assertThat(hex(text, true, "ü")).isEqualTo("010002c3bc" + "00".repeat(13));
    assertThat(hex(text, false, "a".repeat(14))).isEqualTo("01000e" + "61".repeat(14) + "00");
  }

  @Test
  void longestTextSurvives() {
    ValueCodec codec = new ValueCodec(new ValueType.Textual(65_535), false);
    Value longest = Value.from("x".repeat(65_535));

    assertThat(codec.decode(codec.encode(longest))).isEqualTo(longest);
  }

  @Property(tries = 500, seed = "3")
  void everyValueSurvivesAndFullPaddingHidesItsLength(@ForAll long seed, @ForAll boolean padFully) {
    Sample sample = Sample.draw(new Random(seed));
    ValueCodec codec = new ValueCodec(sample.type(), padFully);

    for (Value value : List.of(sample.value(), Value.ofNull())) {
      byte[] bytes = codec.encode(value);
      assertThat(codec.decode(bytes)).isEqualTo(value);
      assertThat(bytes.length)
          .isBetween(padFully ? codec.maxBytes() : codec.minBytes(), codec.maxBytes());
      assertThat(Literals.fromWire(Literals.toWire(value))).isEqualTo(value);
    }
  }

  /** Grouping compares bytes, so a second spelling of a value would split its group. */
  @Property(tries = 500, seed = "4")
  void changedBytesAreRefusedOrAnotherValueOfTheType(@ForAll long seed, @ForAll boolean padFully) {
    Random random = new Random(seed);
    Sample sample = Sample.draw(random);
    ValueCodec codec = new ValueCodec(sample.type(), padFully);
    byte[] bytes = codec.encode(sample.value());
    bytes[random.nextInt(bytes.length)] ^= (byte) random.nextInt(1, 256);

    try {
      Value other = codec.decode(bytes);
      assertThat(other).isNotEqualTo(sample.value()).isEqualTo(sample.type().accept("f", other));
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessage("the bytes are no value of the field's type and range");
    }
  }

  private static String hex(ValueType type, boolean padFully, Object value) {
    return HexFormat.of().formatHex(new ValueCodec(type, padFully).encode(Value.from(value)));
  }

  private record Sample(ValueType type, Value value) {
    static Sample draw(Random random) {
      return switch (random.nextInt(6)) {
        case 0 -> new Sample(new ValueType.Logical(), Value.from(random.nextBoolean()));
        case 1 ->
            new Sample(
                new ValueType.Enumerated(List.of("0", "1", "2")),
                Value.from(Integer.toString(random.nextInt(3))));
        case 2 ->
            new Sample(
                new ValueType.Temporal(ValueType.Temporal.YEAR_1_MILLIS),
                new Value.Time(
                    random.nextLong(
                        ValueType.Temporal.YEAR_1_MILLIS, ValueType.Temporal.YEAR_10000_MILLIS)));
        case 3 -> text(random);
        default -> number(random);
      };
    }

    private static Sample text(Random random) {
      int[] letters = "a\0ü€😀".codePoints().toArray();
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(20), 0, letters.length)
          .forEach(i -> text.appendCodePoint(letters[i]));
      int room = text.toString().getBytes(UTF_8).length + random.nextInt(20);
      return new Sample(new ValueType.Textual(Math.max(1, room)), Value.from(text.toString()));
    }

    /** Bounds lie at powers of two, where the width changes. */
    private static Sample number(Random random) {
      BigInteger min =
          BigInteger.ONE
              .shiftLeft(random.nextInt(120))
              .negate()
              .subtract(BigInteger.valueOf(random.nextInt(2)));
      BigInteger max =
          BigInteger.ONE
              .shiftLeft(random.nextInt(120))
              .subtract(BigInteger.valueOf(random.nextInt(2)));
      BigInteger between = new BigInteger(128, random).mod(max.subtract(min)).add(min);
      int scale = random.nextInt(19);
      return new Sample(
          new ValueType.Numeric(scale, min, max),
          Value.from(new BigDecimal(List.of(min, max, between).get(random.nextInt(3)), scale)));
    }
  }
}
