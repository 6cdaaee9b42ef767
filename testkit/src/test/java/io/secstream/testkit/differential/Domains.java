package io.secstream.testkit.differential;

import static java.util.stream.Collectors.joining;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Makes fields of every type, range and sensitivity. */
final class Domains {
  static final List<String> WORDS =
      List.of("ash", "Ash", "elm", "oak", "o'ak", "été", "a%b", "a_b", "", "yew tree");

  private static final List<String> KEYS = List.of("ash", "elm", "oak", "été");

  private final Dice dice;
  private final Timeline timeline;
  private final List<Sensitivity> sensitivities;
  private final Sensitivity ofKeys;

  /** A case leans to one sensitivity, or few queries would stay in the cloud throughout. */
  Domains(Dice dice, Timeline timeline) {
    this.dice = dice;
    this.timeline = timeline;
    this.sensitivities = new ArrayList<>(List.of(Sensitivity.values()));
    sensitivities.addAll(
        Collections.nCopies(
            4, dice.oneOf(Sensitivity.HIGH, Sensitivity.LOW, Sensitivity.LOW, Sensitivity.NONE)));
    this.ofKeys = dice.oneOf(Sensitivity.LOW, Sensitivity.LOW, Sensitivity.NONE);
  }

  Sensitivity sensitivity() {
    return dice.pick(sensitivities);
  }

  Domain any(String name) {
    return switch (dice.between(0, 10)) {
      case 0, 1 -> number(name);
      case 2 -> rated(Field.bool(name), List.of(true, false));
      case 3 -> time(name);
      case 4 -> {
        List<String> choices = dice.shuffled(List.of("oak", "elm", "ash", "Ash", "a%b"));
        yield rated(Field.enumeration(name, choices), choices);
      }
      case 5, 9, 10 -> composite(name);
      case 6 -> sentence(name);
      default ->
          rated(
              Field.string(name).withMaxLengthBytes(dice.oneOf(8, 20, 64)),
              dice.shuffled(WORDS).subList(0, 4));
    };
  }

  /** Both ends of its range are among its values. */
  Domain number(String name) {
    int scale = dice.oneOf(0, 0, 0, 1, 2, 3, 9);
    Field field = scale == 0 ? Field.integer(name) : Field.decimal(name, scale);
    long unit = BigInteger.TEN.pow(scale).longValueExact();
    long min = Long.MIN_VALUE;
    long max = Long.MAX_VALUE;
    if (dice.percent(88)) {
      min = dice.oneOf(0L, 0L, 0L, 1L, -1L, -8L, 5 * unit, -100 * unit);
      max = min + dice.oneOf(0L, 1L, 7L, 16L, 255L, 10 * unit, 200 * unit, 10_000 * unit);
      field = field.withMin(BigDecimal.valueOf(min, scale)).withMax(BigDecimal.valueOf(max, scale));
    }
    List<BigDecimal> values = new ArrayList<>();
    long low = Math.max(min, -1000 * unit);
    long width = Math.min(max, 10_000 * unit) - low + 1;
    for (long unscaled :
        new long[] {min, max, 0, 2 * unit, low + dice.below(width), low + dice.below(width)}) {
      values.add(BigDecimal.valueOf(Math.max(min, Math.min(max, unscaled)), scale));
    }
    return rated(field, values);
  }

  Domain textKey(String name) {
    List<String> words = dice.shuffled(KEYS).subList(0, dice.between(2, 4));
    return key(
        dice.percent(20)
            ? Field.enumeration(name, dice.percent(50) ? KEYS : dice.shuffled(KEYS))
            : Field.string(name).withMaxLengthBytes(dice.oneOf(5, 16, 64)),
        words);
  }

  /** Keys that meet may differ in scale and range. */
  Domain numberKey(String name, int scale) {
    Field field = scale == 0 ? Field.integer(name) : Field.decimal(name, scale);
    return key(
        dice.percent(85) ? field.withRange(dice.oneOf(-1, -50), dice.oneOf(2, 9000)) : field,
        IntStream.rangeClosed(-1, dice.between(1, 2))
            .mapToObj(whole -> BigDecimal.valueOf(whole).setScale(scale))
            .toList());
  }

  Domain time(String name) {
    List<Instant> values = dice.several(4, 4, () -> Instant.ofEpochMilli(timeline.moment()));
    if (dice.percent(20)) {
      values.add(Instant.parse(dice.oneOf("1969-12-31T23:59:59.999Z", "9999-12-31T23:59:59.999Z")));
    }
    return rated(Field.timestamp(name), values);
  }

  private Domain sentence(String name) {
    String delimiter = dice.oneOf(" ", ",", "::");
    Field field = Field.string(name);
    return rated(
        delimiter.equals(" ") ? field : field.withDelimiter(delimiter),
        dice.several(
            5, 5, () -> String.join(delimiter, dice.several(0, 4, () -> dice.pick(WORDS)))));
  }

  private Domain composite(String name) {
    String delimiter = dice.oneOf("-", "/", "::");
    List<String> heads = dice.several(5, 5, () -> dice.oneOf("ash", "elm", "ashen", ""));
    List<String> middles = dice.several(5, 5, () -> dice.oneOf("oak", "elm"));
    List<String> tails = dice.several(5, 5, () -> dice.oneOf("0", "7", "07", "12"));
    List<Domain> parts =
        List.of(
            rated(Field.string("head").withMaxLengthBytes(8), heads),
            rated(Field.enumeration("middle", List.of("oak", "elm")), middles),
            rated(
                Field.integer("tail").withRange(0, 12),
                tails.stream().map(BigDecimal::new).toList()));
    List<List<String>> written = List.of(heads, middles, tails);
    List<Integer> used = dice.shuffled(List.of(0, 1, 2)).subList(0, dice.between(2, 3));
    List<Domain> own = used.stream().map(parts::get).toList();
    Domain whole =
        rated(
            Field.composite(name, delimiter, own.stream().map(Domain::field).toList()),
            IntStream.range(0, heads.size())
                .mapToObj(
                    i ->
                        used.stream()
                            .map(part -> written.get(part).get(i))
                            .collect(joining(delimiter)))
                .toList());
    return new Domain(whole.field(), whole.values(), own, false);
  }

  private Domain key(Field field, List<?> values) {
    Sensitivity sensitivity = dice.percent(70) ? ofKeys : dice.oneOf(Sensitivity.values());
    return new Domain(
        field.withSensitivity(sensitivity), rated(field, values).values(), List.of(), true);
  }

  private Domain rated(Field field, List<?> values) {
    return new Domain(
        field.withSensitivity(sensitivity()), values.stream().map(Value::from).toList());
  }
}
