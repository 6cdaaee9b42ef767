package io.secstream.history.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.history.internal.form.PartForm;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Found;
import io.secstream.protocol.internal.wire.HistoryEntry;
import io.secstream.protocol.internal.wire.LayoutSelection;
import io.secstream.protocol.internal.wire.OrderState;
import io.secstream.protocol.internal.wire.PartSelection;
import io.secstream.protocol.internal.wire.TimeSpan;
import io.secstream.protocol.internal.wire.WantedExtreme;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Answers what a selection asks of one part: from roll-ups where it can, and else from its entries.
 */
final class PartSelector {
  /** How many steps along an order cost about as much as reading one entry. */
  private static final int STEPS_PER_ENTRY = 4;

  /**
   * Time whose entries must be read. They join the group that starts at a time, if it names one.
   */
  private record Stretch(long untilMillis, OptionalLong groupMillis) {}

  private final Transaction transaction;
  private final PartRow part;
  private final PartForm form;
  private final LayoutSelection wanted;
  private final PartSelection selection;
  private final Consumer<Found> answers;
  private final Groups groups;
  private final EntrySearch search;
  private final NavigableMap<Long, Stretch> stretches = new TreeMap<>();
  private boolean extremesByWalk;

  /** Refuses a selection that does not fit the part, or rests on an order that has changed. */
  PartSelector(
      Transaction transaction,
      PartRow part,
      LayoutSelection wanted,
      PartSelection selection,
      Consumer<Found> answers) {
    this.transaction = transaction;
    this.part = part;
    this.form = PartForm.of(part.part());
    this.wanted = wanted;
    this.selection = selection;
    this.answers = answers;
    this.groups = new Groups(part.id(), form, wanted, answers);
    this.search = new EntrySearch(transaction, selection, wanted.getDevicesList());
    requireFit();
    selection
        .getOrdersList()
        .forEach(
            order ->
                Order.of(transaction, part, order.getColumn()).requireVersion(order.getVersion()));
  }

  void run() {
    List<TimeSpan> extents = part.extents(transaction);
    within(extents, wanted.getListedList())
        .forEach(
            span ->
                stretches.put(
                    span.getFromMillis(),
                    new Stretch(span.getUntilMillis(), OptionalLong.empty())));
    List<TimeSpan> summed = within(extents, wanted.getSummedList());
    boolean rolledUp = selection.getConditionsCount() == 0 && wanted.getGroupColumnsCount() == 0;
    extremesByWalk = rolledUp && wanted.getExtremesCount() > 0 && walkPays(summed.size());
    RollUpSearch rollUps = new RollUpSearch(transaction, part.id(), form, wanted, groups);
    for (TimeSpan span : summed) {
      BiConsumer<Long, Long> read =
          (from, until) ->
              stretches.put(from, new Stretch(until, OptionalLong.of(span.getFromMillis())));
      if (rolledUp && (extremesByWalk || wanted.getExtremesCount() == 0)) {
        rollUps.sum(span, read);
        walk(span);
      } else {
        read.accept(span.getFromMillis(), span.getUntilMillis());
      }
    }
    readStretches();
    groups.sendAll();
  }

  /** A walk passes each term at most once for a span. */
  private boolean walkPays(int spans) {
    long affordable = STEPS_PER_ENTRY * part.entries() / Math.max(1, spans);
    return !wanted.getByDevice()
        && wanted.getDevicesCount() == 0
        && wanted.getExtremesList().stream()
            .map(this::termsOf)
            .allMatch(
                terms -> terms.unplaced(1).isEmpty() && terms.count(affordable + 1) <= affordable);
  }

  private void walk(TimeSpan span) {
    Groups.Key key = new Groups.Key(span.getFromMillis(), ByteString.EMPTY, List.of());
    for (int i = 0; i < wanted.getExtremesCount(); i++) {
      int number = i;
      termsOf(wanted.getExtremes(i))
          .extreme(wanted.getExtremes(i).getGreatest(), span)
          .ifPresent(
              value ->
                  groups.of(key, 0, EncryptedReading::getDefaultInstance).offer(number, value, ""));
    }
  }

  /** Those that touch take one statement. */
  private void readStretches() {
    for (Long from = stretches.ceilingKey(Long.MIN_VALUE); from != null; ) {
      long until = from;
      for (Stretch next; (next = stretches.get(until)) != null; ) {
        until = next.untilMillis();
      }
      search.each(from, until, this::take);
      from = stretches.ceilingKey(until);
    }
  }

  private void take(EntryRow row) {
    EncryptedReading entry = row.reading();
    OptionalLong groupMillis =
        requireNonNull(stretches.floorEntry(row.pane())).getValue().groupMillis();
    if (groupMillis.isEmpty()
        || !form.canAdd(entry, wanted.getSumColumnsList())
        || !search.isPlaced(entry)) {
      answers.accept(Found.newBuilder().setEntry(sent(row)).build());
      return;
    }
    Groups.Key key =
        new Groups.Key(
            groupMillis.getAsLong(),
            wanted.getByDevice() ? entry.getDevice() : ByteString.EMPTY,
            wanted.getGroupColumnsList().stream().map(entry::getColumns).toList());
    boolean keyed = wanted.getByDevice() || wanted.getGroupColumnsCount() > 0;
    Groups.Group group =
        groups.of(
            key, 1, () -> keyed ? sent(row).getReading() : EncryptedReading.getDefaultInstance());
    group.sums.add(entry);
    for (int i = 0; !extremesByWalk && i < wanted.getExtremesCount(); i++) {
      int column = wanted.getExtremes(i).getColumn();
      String code = search.codeOf(entry, column).orElseThrow();
      if (!code.equals(Terms.OUT_OF_ORDER)) {
        group.offer(i, entry.getColumns(column), code);
      }
    }
  }

  private HistoryEntry sent(EntryRow row) {
    return row.toWire(wanted.getSentColumnsList()::contains);
  }

  private Terms termsOf(WantedExtreme extreme) {
    return new Terms(transaction, part.id(), extreme.getColumn());
  }

  /** Those that may hold an entry. */
  private static List<TimeSpan> within(List<TimeSpan> extents, List<TimeSpan> spans) {
    return spans.stream()
        .filter(
            span ->
                extents.stream()
                    .anyMatch(
                        extent ->
                            extent.getFromMillis() < span.getUntilMillis()
                                && span.getFromMillis() < extent.getUntilMillis()))
        .toList();
  }

  private void requireFit() {
    List<Integer> ordered = selection.getOrdersList().stream().map(OrderState::getColumn).toList();
    boolean fits =
        form.summed().containsAll(wanted.getSumColumnsList())
            && Collections.disjoint(form.summed(), wanted.getSentColumnsList())
            && form.indexed().containsAll(wanted.getGroupColumnsList())
            && wanted.getExtremesList().stream()
                .allMatch(extreme -> ordered.contains(extreme.getColumn()))
            && selection.getConditionsList().stream()
                .allMatch(
                    condition ->
                        (condition.hasAmong() ? form.indexed() : ordered)
                            .contains(condition.getColumn()));
    if (!fits) {
      throw Problem.INVALID.because(
          "the selection names columns that '" + part.part().getShelf() + "' cannot use so");
    }
    long reached = Long.MIN_VALUE / 2;
    for (TimeSpan span :
        Stream.concat(wanted.getSummedList().stream(), wanted.getListedList().stream())
            .sorted(Comparator.comparingLong(TimeSpan::getFromMillis))
            .toList()) {
      if (span.getFromMillis() < reached
          || span.getUntilMillis() <= span.getFromMillis()
          || span.getUntilMillis() > Long.MAX_VALUE / 2
          || span.getFromMillis() % form.paneMillis() != 0
          || span.getUntilMillis() % form.paneMillis() != 0) {
        throw Problem.INVALID.because("the selection's spans overlap, or are not whole panes");
      }
      reached = span.getUntilMillis();
    }
  }
}
