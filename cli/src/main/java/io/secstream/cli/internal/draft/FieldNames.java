package io.secstream.cli.internal.draft;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Hands out names that differ, and that need no quotes in SQL if they are in ASCII. */
final class FieldNames {
  private static final int MOST_CHARACTERS = 40;
  private static final Pattern ACCENTS = Pattern.compile("(?<=[A-Za-z])\\p{M}+");

  /** Parts meterId and PowerFactor, but not kWh, pH or NOx. */
  private static final Pattern WORD_BOUNDARY = Pattern.compile("(?<=[a-z]{2})(?=[A-Z])");

  private static final Pattern NO_LETTERS = Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}]+");

  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  FieldNames() {
    taken.add("window_start");
    taken.add("window_end");
  }

  /** Makes {@code pt08_s1_co} of {@code PT08.S1(CO)}. Empty if there are no letters or digits. */
  static String plain(String header) {
    String bare =
        ACCENTS.matcher(Normalizer.normalize(header, Normalizer.Form.NFKD)).replaceAll("");
    String words = WORD_BOUNDARY.matcher(bare).replaceAll(" ").replace("ß", "ss");
    String spaced =
        NO_LETTERS
            .matcher(Normalizer.normalize(words, Normalizer.Form.NFC))
            .replaceAll(" ")
            .strip();
    int length = Math.min(MOST_CHARACTERS, spaced.codePointCount(0, spaced.length()));
    String name =
        spaced.substring(0, spaced.offsetByCodePoints(0, length)).strip().replace(' ', '_');
    boolean startsWell = name.isEmpty() || Character.isLetter(name.codePointAt(0));
    return (startsWell ? name : "c_" + name).toLowerCase(Locale.ROOT);
  }

  /** Calcite takes only some scripts for letters. A name from {@link #plain} holds no quote. */
  static String inSql(String name) {
    return name.chars().allMatch(c -> c < 0x80) ? name : '"' + name + '"';
  }

  /** The name, with a number after it if it is taken. */
  String claim(String wish) {
    String name = wish;
    for (int number = 2; !taken.add(name); number++) {
      name = wish + "_" + number;
    }
    return name;
  }
}
