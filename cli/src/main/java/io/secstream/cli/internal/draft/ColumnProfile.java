package io.secstream.cli.internal.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.intake.CellKind;
import io.secstream.cli.internal.intake.Sample;
import io.secstream.cli.internal.intake.SampleColumn;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one column of a sample holds, going by the text of its cells. */
final class ColumnProfile {
  private static final int MOST_DISTINCT = 1000;
  private static final int MOST_WORDS = 10;
  private static final Pattern NO_VALUE =
      Pattern.compile(
          "(?i)#?n/?a|n\\.a\\.|nan|null|none|nil|missing|unknown|unavailable|\\\\N|[-–—?.]{1,3}");

  private static final Pattern NEARLY_A_NUMBER =
      Pattern.compile("[-+(<>~\\p{Sc} ]{0,3}\\d[\\d.,' ]{0,30}\\D{0,8}");

  private final SampleColumn column;
  private final String name;
  private final Map<CellKind, Long> counts = new EnumMap<>(CellKind.class);
  private final Set<String> wordsForNoValue = new TreeSet<>();
  private final Set<String> truthWords = new HashSet<>();
  private final Set<Integer> hashes = new HashSet<>();
  private long rows;
  private long values;
  private long fractions;
  private long nearlyNumbers;
  private @Nullable String firstNonNumber;
  private int mostBytes;

  private ColumnProfile(SampleColumn column) {
    this.column = column;
    this.name = FieldNames.plain(column.header());
  }

  static List<ColumnProfile> of(Sample sample) {
    List<ColumnProfile> profiles = sample.columns().stream().map(ColumnProfile::new).toList();
    sample.forEachRow(
        cells -> {
          for (int i = 0; i < cells.size(); i++) {
            profiles.get(i).observe(cells.get(i));
          }
        });
    return profiles;
  }

  SampleColumn column() {
    return column;
  }

  /** The header as a name in SQL; empty if it gives none. */
  String name() {
    return name;
  }

  boolean isNamed(Pattern pattern) {
    return pattern.matcher(name).matches();
  }

  boolean hasValues() {
    return values > 0;
  }

  boolean isMostlyFilled() {
    return values * 10 >= rows * 9;
  }

  /** Whether three quarters of the values are such, which leaves room for a few bad rows. */
  boolean holds(Predicate<CellKind> kind) {
    long count = counts.keySet().stream().filter(kind).mapToLong(this::count).sum();
    return count > 0 && count * 4 >= values * 3;
  }

  boolean holds(CellKind kind) {
    return holds(each -> each == kind);
  }

  boolean holdsDates() {
    return holds(CellKind::isDated);
  }

  /** A column of nothing but N or F is as likely to mean north or Fahrenheit. */
  boolean holdsBooleans() {
    return count(CellKind.BOOLEAN) == values
        && (truthWords.stream().anyMatch(word -> word.length() > 1)
            || truthWords.equals(Set.of("t", "f"))
            || truthWords.equals(Set.of("y", "n")));
  }

  boolean hasAny(CellKind kind) {
    return count(kind) > 0;
  }

  /** Whether its values could name things: text, or numbers with no decimals. */
  boolean holdsLabels() {
    return hasValues()
        && (holds(CellKind::isNumber)
            ? fractions == 0
            : !holdsDates() && !holds(CellKind::isClock) && !holdsBooleans());
  }

  /** Whether the average value comes at least twice. Of very many values, that is not known. */
  boolean repeats() {
    return hashes.size() < MOST_DISTINCT && hashes.size() * 2L <= values;
  }

  /** How many different values there are, counted up to a thousand. */
  int distinct() {
    return hashes.size();
  }

  /** Cells like n/a, which are no values unless the column is one of text. */
  List<String> wordsForNoValue() {
    return List.copyOf(wordsForNoValue);
  }

  /** A cell that is no number, if most are numbers or such with a unit or brackets. */
  Optional<String> spoilerOfNumbers() {
    return Optional.ofNullable(firstNonNumber).filter(cell -> nearlyNumbers * 2 >= values);
  }

  int mostBytes() {
    return mostBytes;
  }

  private long count(CellKind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  private void observe(String cell) {
    rows++;
    CellKind kind = CellKind.of(cell);
    if (kind == CellKind.EMPTY) {
      return;
    }
    mostBytes = Math.max(mostBytes, cell.getBytes(UTF_8).length);
    if (kind == CellKind.TEXT && NO_VALUE.matcher(cell).matches()) {
      if (wordsForNoValue.size() < MOST_WORDS) {
        wordsForNoValue.add(cell);
      }
      return;
    }
    values++;
    counts.merge(kind, 1L, Long::sum);
    if (kind == CellKind.BOOLEAN) {
      truthWords.add(cell.toLowerCase(Locale.ROOT));
    } else if (kind.isNumber() && (cell.contains(".") || cell.contains(","))) {
      fractions++;
    }
    if (kind.isNumber() || (kind == CellKind.TEXT && NEARLY_A_NUMBER.matcher(cell).matches())) {
      nearlyNumbers++;
    }
    if (firstNonNumber == null && !kind.isNumber()) {
      firstNonNumber = cell;
    }
    if (hashes.size() < MOST_DISTINCT) {
      hashes.add(cell.hashCode());
    }
  }
}
