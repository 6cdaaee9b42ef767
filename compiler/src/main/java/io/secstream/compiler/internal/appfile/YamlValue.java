package io.secstream.compiler.internal.appfile;

import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A node of the file. Scalars are read from their text, so YAML never turns {@code 0.1} into a
 * double or {@code no} into false.
 *
 * @param label how messages name it
 * @param keyMark where its key stands, if it has one
 */
record YamlValue(YamlFile file, Node node, String label, Optional<Mark> keyMark) {
  private static final Pattern INTEGER = Pattern.compile("[-+]?[0-9]+");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?([0-9]{1,80}(\\.[0-9]{0,80})?|\\.[0-9]{1,80})([eE][-+]?[0-9]{1,4})?");

  /** M alone may be meant as months. */
  private static final Pattern DURATION = Pattern.compile("([0-9]{1,13}) ?(m|(?i:ms|s|h|d))");

  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms", ChronoUnit.MILLIS,
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS,
          "d", ChronoUnit.DAYS);

  boolean isMap() {
    return node instanceof MappingNode;
  }

  /** Whether it is left out, in any of YAML's spellings. */
  boolean isNull() {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && scalar.getValue().matches("|~|null|Null|NULL");
  }

  boolean isBareInteger() {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && INTEGER.matcher(scalar.getValue()).matches();
  }

  YamlMap map() {
    if (node instanceof MappingNode mapping) {
      return new YamlMap(this, mapping);
    }
    throw problem(label + " must be a map, with 'key: value' on each line");
  }

  /** The entries of a map that must have some. */
  List<YamlMap.Entry> entries() {
    List<YamlMap.Entry> entries = map().entries();
    if (entries.isEmpty()) {
      throw problem(label + " is empty; give at least one");
    }
    return entries;
  }

  /** A list's items. A single value counts as a list of one. */
  List<YamlValue> items() {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue().stream()
          .map(item -> new YamlValue(file, item, "an item of " + label, keyMark))
          .toList();
    }
    return List.of(this);
  }

  List<String> texts() {
    return items().stream().map(YamlValue::text).toList();
  }

  String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw problem(label + " must be a single value, not a " + (isMap() ? "map" : "list"));
    }
    if (scalar.isPlain() && scalar.getValue().isEmpty()) {
      throw problem(label + " has no value; give one");
    }
    return scalar.getValue();
  }

  /** The choice that the text spells, in any case. */
  String oneOf(String kind, List<String> choices) {
    for (String choice : choices) {
      if (choice.equalsIgnoreCase(text())) {
        return choice;
      }
    }
    boolean runsOn =
        choices.stream().anyMatch(choice -> text().matches(Pattern.quote(choice) + ":[!-~].*"));
    String mend = runsOn ? "put a space after the colon" : Mends.choose(text(), choices);
    throw problem("unknown " + kind + " '" + text() + "'; " + mend);
  }

  <E extends Enum<E>> E constant(Class<E> type, String kind) {
    List<String> words =
        Stream.of(type.getEnumConstants()).map(it -> it.name().toLowerCase(Locale.ROOT)).toList();
    return Enum.valueOf(type, oneOf(kind, words).toUpperCase(Locale.ROOT));
  }

  BigDecimal number() {
    return new BigDecimal(matching(NUMBER, "a number such as -12.5").group());
  }

  int wholeNumber() {
    try {
      return Integer.parseInt(matching(INTEGER, "a whole number").group());
    } catch (NumberFormatException e) {
      throw problem(label + " is too large: " + text());
    }
  }

  Duration duration() {
    return durationAfter("");
  }

  Duration durationAfter(String words) {
    Matcher parts =
        matching(
            Pattern.compile("(?i:" + Pattern.quote(words) + ")" + DURATION.pattern()),
            words + "a duration such as 0s, 500ms, 5m, 1h or 7d");
    ChronoUnit unit = requireNonNull(UNITS.get(parts.group(2).toLowerCase(Locale.ROOT)));
    return Duration.of(Long.parseLong(parts.group(1)), unit);
  }

  /** Runs a step of a schema's or topology's builder, and gives its refusal this place. */
  <T> T attempt(Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      throw problem(String.valueOf(e.getMessage()));
    }
  }

  InvalidAppException problem(String problem) {
    return file.problem(node.getStartMark(), problem);
  }

  /**
   * Where a character of the text stands in the file. Indenting, folding and quoting only add
   * characters or change white space, so the others are found in order.
   */
  String placeOfCharacter(int offset) {
    String text = text();
    String source = file.text();
    int place = file.offsetOf(node.getStartMark());
    int end = file.offsetOf(node.getEndMark());
    ScalarStyle style = ((ScalarNode) node).getScalarStyle();
    boolean block = style == ScalarStyle.LITERAL || style == ScalarStyle.FOLDED;
    int next = block ? source.indexOf('\n', place) : place;
    for (int i = 0; i <= offset && i < text.length(); i++) {
      if (!Character.isWhitespace(text.charAt(i))) {
        int found = source.indexOf(text.charAt(i), next);
        if (found < 0 || found >= end) {
          break;
        }
        place = found;
        next = found + 1;
      }
    }
    return file.placeOf(place);
  }

  private Matcher matching(Pattern pattern, String expected) {
    Matcher matcher = pattern.matcher(text());
    if (!matcher.matches()) {
      throw problem(label + " must be " + expected + ", not '" + text() + "'");
    }
    return matcher;
  }
}
