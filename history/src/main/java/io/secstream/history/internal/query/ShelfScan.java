package io.secstream.history.internal.query;

import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.history.internal.keys.HistoryKeys;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.wire.ResultLayout;
import io.secstream.protocol.internal.wire.SelectRequest;
import io.secstream.protocol.internal.wire.StoredPart;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Runs one gather over all layouts of its shelf. */
final class ShelfScan {
  /** So many spans keep a call within what the service takes from a recipient. */
  private static final int SPANS_AT_ONCE = 10_000;

  /** Between these, time is cut into no more spans than there are entries. */
  private static final long CUTS_ALWAYS_MADE = 20_000;

  private static final long MOST_CUTS = 2_000_000;

  private final LogicalGather gather;
  private final Shelf shelf;
  private final HistoryClient service;
  private final BooleanSupplier hasTime;
  private final Map<Layout, Pushdown> plans = new LinkedHashMap<>();

  /** While {@code hasTime}, new values get their order codes. */
  ShelfScan(LogicalGather gather, Shelf shelf, HistoryClient service, BooleanSupplier hasTime) {
    this.gather = gather;
    this.shelf = shelf;
    this.service = service;
    this.hasTime = hasTime;
    shelf
        .layouts()
        .keySet()
        .forEach(layout -> plans.put(layout, new Pushdown(gather, shelf, layout)));
    plans
        .values()
        .forEach(
            plan ->
                plan.read()
                    .forEach(place -> shelf.requireOneKind(gather.scan().fieldAt(place).name())));
  }

  /**
   * Neither a re-keying nor a revision changes an entry's time, so each call may have a snapshot of
   * its own.
   *
   * @param wanted the times that the query's windows can use
   * @param summing whether the cloud may sum, where it can
   */
  void run(TimeSpan wanted, boolean summing, HistoryKeys keys, Contributions out, Work work) {
    Map<LayoutScan, TimeCuts> scans = new LinkedHashMap<>();
    Map<Long, LayoutScan> byPart = new HashMap<>();
    plans.forEach(
        (layout, plan) -> {
          List<StoredPart> parts = requireNonNull(shelf.layouts().get(layout));
          LayoutScan scan = new LayoutScan(plan, parts, keys, out, work);
          parts.forEach(part -> byPart.put(part.getId(), scan));
          boolean hasRows = !parts.isEmpty() && layout.kind() != ResultLayout.Kind.WITHDRAWALS;
          scans.put(
              scan,
              hasRows
                  ? cutsOf(plan, wanted, summing, work)
                  : new TimeCuts(layout.paneMillis(), List.of(), List.of()));
        });
    for (TimeSpan piece : TimeCuts.piecesOf(scans.values(), SPANS_AT_ONCE)) {
      SelectRequest.Builder request = SelectRequest.newBuilder().setShelf(shelf.name());
      scans.forEach(
          (scan, cuts) -> request.addLayouts(scan.selection(cuts.within(piece), service, hasTime)));
      service.select(
          request.build(),
          found -> {
            long part = found.hasEntry() ? found.getEntry().getPart() : found.getGroups().getPart();
            Answers.require(byPart.containsKey(part), "entries of a part that it has not named");
            LayoutScan scan = requireNonNull(byPart.get(part));
            Answers.require(
                requireNonNull(scans.get(scan)).asksFor(found),
                "entries of a time that was not asked for");
            if (found.hasEntry()) {
              scan.take(found.getEntry());
            } else {
              scan.take(found.getGroups());
            }
          });
    }
  }

  private TimeCuts cutsOf(Pushdown plan, TimeSpan wanted, boolean summing, Work work) {
    TimeSpan range =
        TimeCuts.span(
            Math.max(wanted.getFromMillis(), plan.times().getFromMillis()),
            Math.min(wanted.getUntilMillis(), plan.times().getUntilMillis()));
    List<TimeSpan> extents = shelf.extents();
    long paneMillis = plan.layout.paneMillis();
    plan.obstacle().filter(reason -> !reason.isEmpty()).ifPresent(work.obstacles::add);
    if (summing && plan.obstacle().isEmpty()) {
      long mostCuts = Math.min(MOST_CUTS, Math.max(CUTS_ALWAYS_MADE, shelf.entries()));
      Optional<TimeCuts> cuts =
          TimeCuts.summing(range, extents, paneMillis, gather.windows(), mostCuts);
      if (cuts.isPresent()) {
        return cuts.get();
      }
      work.obstacles.add("its range has too many windows to sum each");
    }
    return TimeCuts.listing(range, extents, paneMillis);
  }
}
