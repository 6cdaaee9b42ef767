package io.secstream.compiler.internal.diagnostic;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** The endings of error messages, which say what to write in place of the mistake. */
public final class Mends {
  private static final int MOST_CHOICES_SHOWN = 12;

  private Mends() {}

  /** Refuses by name what the app file or SQL can express, but this version cannot run. */
  public static String unsupported(String feature, String mend) {
    return feature + " is not supported in this version; " + mend;
  }

  /** Refuses to read a vertex whose rows have no types. */
  public static String untyped(String vertex) {
    return "the vertex '"
        + vertex
        + "' cannot be read without the types of its rows; give it outputTypes()";
  }

  /** Refuses a text where one of an enum's values must stand. */
  public static String notInEnum(String written, Collection<String> values) {
    return "'" + written + "' is no value of this enum; " + choose(written, values);
  }

  /** Suggests the choice that was probably meant, or else lists them. */
  public static String choose(String written, Collection<String> choices) {
    return nearest(written, choices)
        .orElseGet(
            () ->
                "use one of "
                    + choices.stream().limit(MOST_CHOICES_SHOWN).collect(joining(", "))
                    + (choices.size() > MOST_CHOICES_SHOWN ? ", ..." : ""));
  }

  /** Suggests a choice that is at most one slip in three letters away. */
  public static Optional<String> nearest(String written, Collection<String> choices) {
    int allowed = Math.max(1, written.length() / 3);
    return choices.stream()
        .filter(choice -> Math.abs(choice.length() - written.length()) <= allowed)
        .filter(choice -> slips(written, choice) <= allowed)
        .min(Comparator.comparingInt(choice -> slips(written, choice)))
        .map(choice -> "did you mean '" + choice + "'?");
  }

  /** Letters added, dropped, replaced or swapped with a neighbour, ignoring case. */
  private static int slips(String written, String choice) {
    String from = written.toLowerCase(Locale.ROOT);
    String to = choice.toLowerCase(Locale.ROOT);
    int[] older = new int[to.length() + 1];
    int[] previous = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int[] row = new int[to.length() + 1];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = previous[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        row[j] = Math.min(replaced, Math.min(previous[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          row[j] = Math.min(row[j], older[j - 2] + 1);
        }
      }
      older = previous;
      previous = row;
    }
    return previous[to.length()];
  }
}
