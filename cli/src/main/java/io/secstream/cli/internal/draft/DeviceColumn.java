package io.secstream.cli.internal.draft;

import io.secstream.cli.internal.intake.CellKind;
import io.secstream.cli.internal.intake.Sample;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the column of a sample that names the sender. */
final class DeviceColumn {
  private static final String SENDER =
      "(device|dev|meter|sensor|station|node|mote|logger|gateway|machine|vehicle|taxi|host|hostname"
          + "|asset|household|house|home|site|user|patient|serial|imei|mac|eui)";
  private static final String LABEL = "(id|uuid|eui|no|nr|number|name|serial|code)";
  private static final Pattern SENDER_NAME = Pattern.compile("(.*_)?" + SENDER);
  private static final Pattern SENDER_LABEL = Pattern.compile("(.*_)?" + SENDER + "_?" + LABEL);
  private static final Pattern ANY_ID = Pattern.compile("(.*_)?(id|uuid)");
  private static final Pattern OTHER_LABEL =
      Pattern.compile("(.*_)?(code|zip|postcode|phone|serial|imei)");

  private static final int FEW_SENDERS = 100;
  private static final int MOST_CANDIDATES = 8;
  private static final int TIMES_FOLLOWED = 2000;
  private static final int ROWS_FOLLOWED = 50_000;

  private DeviceColumn() {}

  /** Whether its numbers name things, and so are not to be added. */
  static boolean isNamedAsLabel(ColumnProfile column) {
    return column.isNamed(SENDER_LABEL) || column.isNamed(ANY_ID) || column.isNamed(OTHER_LABEL);
  }

  /** Empty if one device seems to have sent all rows. */
  static Optional<ColumnProfile> among(List<ColumnProfile> all, TimeColumns time, Sample sample) {
    List<ColumnProfile> labels =
        all.stream()
            .filter(it -> it.holdsLabels() && it.isMostlyFilled() && !time.columns().contains(it))
            .toList();
    // The numbers under 'meter' may be what it shows, and an 'id' may count the rows.
    return labels.stream()
        .filter(it -> it.isNamed(SENDER_LABEL))
        .findFirst()
        .or(() -> labels.stream().filter(it -> it.isNamed(SENDER_NAME) && isText(it)).findFirst())
        .or(() -> labels.stream().filter(DeviceColumn::numbersAFewSenders).findFirst())
        .or(() -> labels.stream().filter(it -> it.isNamed(ANY_ID) && it.repeats()).findFirst())
        .or(() -> tellingRowsApart(labels, time, sample));
  }

  private static boolean numbersAFewSenders(ColumnProfile column) {
    return column.name().matches(SENDER) && column.repeats() && column.distinct() <= FEW_SENDERS;
  }

  private static boolean isText(ColumnProfile column) {
    return !column.holds(CellKind::isNumber) || column.hasAny(CellKind.CODE);
  }

  /** Where many rows have the same time, the device is what they differ in. */
  private static Optional<ColumnProfile> tellingRowsApart(
      List<ColumnProfile> labels, TimeColumns time, Sample sample) {
    List<Candidate> candidates =
        labels.stream()
            // A measurement must not become low just because it is a whole number.
            .filter(
                it ->
                    isText(it)
                        || it.name().isEmpty()
                        || it.isNamed(SENDER_NAME)
                        || it.isNamed(ANY_ID))
            .sorted(
                Comparator.comparing((ColumnProfile it) -> !it.isNamed(SENDER_NAME))
                    .thenComparing(it -> !isText(it)))
            .limit(MOST_CANDIDATES)
            .map(Candidate::new)
            .toList();
    if (candidates.isEmpty()) {
      return Optional.empty();
    }
    Map<List<String>, Integer> rowsByTime = new HashMap<>();
    sample.forEachRow(
        cells -> {
          List<String> moment = time.columns().stream().map(it -> cellOf(it, cells)).toList();
          if (candidates.get(0).rows < ROWS_FOLLOWED
              && (rowsByTime.size() < TIMES_FOLLOWED || rowsByTime.containsKey(moment))) {
            rowsByTime.merge(moment, 1, Integer::sum);
            candidates.forEach(it -> it.observe(moment, cellOf(it.column, cells)));
          }
        });
    int mostAtOnce = rowsByTime.values().stream().max(Integer::compare).orElse(0);
    return candidates.stream()
        .filter(it -> it.fits(rowsByTime.size(), mostAtOnce))
        .map(it -> it.column)
        .findFirst();
  }

  private static String cellOf(ColumnProfile column, List<String> cells) {
    return cells.get(column.column().number() - 1);
  }

  private static final class Candidate {
    private final ColumnProfile column;
    private final Set<Integer> values = new HashSet<>();
    private final Set<Long> valuesAtTimes = new HashSet<>();
    private int rows;

    Candidate(ColumnProfile column) {
      this.column = column;
    }

    void observe(List<String> moment, String cell) {
      rows++;
      values.add(cell.hashCode());
      valuesAtTimes.add(((long) moment.hashCode() << Integer.SIZE) + cell.hashCode());
    }

    /** Measured numbers differ too, but take far more values than there are rows at one time. */
    boolean fits(int times, int mostAtOnce) {
      boolean timesRepeat = times * 10L <= rows * 9L;
      boolean tellsApart = valuesAtTimes.size() * 20L >= rows * 19L;
      boolean recurs =
          isText(column)
              ? values.size() < rows
              : values.size() <= 2 * mostAtOnce && 2 * values.size() <= rows;
      return timesRepeat && tellsApart && recurs;
    }
  }
}
