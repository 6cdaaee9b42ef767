package io.secstream.history.internal.query;

import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.history.internal.keys.HistoryKeys;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.wire.ResultLayout;
import io.secstream.protocol.internal.wire.SelectRequest;
import io.secstream.protocol.internal.wire.StoredPart;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Runs one gather over all layouts of its shelf. */
final class ShelfScan {
  /** So many spans keep a call within what the service takes from a recipient. */
  private static final int SPANS_AT_ONCE = 20_000;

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
   * A re-keying changes no entry's time, so each call may have a snapshot of its own.
   *
   * @param wanted the times that the query's windows can use
   * @param summing whether the cloud may sum, where it can
   */
  void run(TimeSpan wanted, boolean summing, HistoryKeys keys, Contributions out, Work work) {
    Map<LayoutScan, TimeCuts> scans = new LinkedHashMap<>();
    Map<Long, LayoutScan> byPart = new HashMap<>();
    List<TimeSpan> extents = shelf.extents();
    plans.forEach(
        (layout, plan) -> {
          List<StoredPart> parts = requireNonNull(shelf.layouts().get(layout));
          LayoutScan scan = new LayoutScan(plan, parts, keys, out, work);
          parts.forEach(part -> byPart.put(part.getId(), scan));
          boolean empty =
              parts.stream()
                  .allMatch(
                      part ->
                          part.getPart().getResults().getKind() == ResultLayout.Kind.WITHDRAWALS);
          TimeSpan range =
              TimeCuts.span(
                  Math.max(wanted.getFromMillis(), plan.times().getFromMillis()),
                  Math.min(wanted.getUntilMillis(), plan.times().getUntilMillis()));
          Windowing windows = summing && plan.obstacle().isEmpty() ? gather.windows() : null;
          scans.put(
              scan, TimeCuts.of(range, empty ? List.of() : extents, layout.paneMillis(), windows));
          plan.obstacle()
              .filter(reason -> !empty && !reason.isEmpty())
              .ifPresent(work.obstacles::add);
        });
    int size = SPANS_AT_ONCE / scans.size();
    int most =
        scans.values().stream()
            .mapToInt(cuts -> Math.max(cuts.summed().size(), cuts.listed().size()))
            .max()
            .orElse(0);
    for (int start = 0; start < most; start += size) {
      SelectRequest.Builder request = SelectRequest.newBuilder().setShelf(shelf.name());
      for (Map.Entry<LayoutScan, TimeCuts> scan : scans.entrySet()) {
        request.addLayouts(
            scan.getKey().selection(scan.getValue().piece(start, size), service, hasTime));
      }
      service.select(
          request.build(),
          found -> {
            if (found.hasEntry()) {
              requireNonNull(byPart.get(found.getEntry().getPart())).take(found.getEntry());
            } else {
              requireNonNull(byPart.get(found.getGroups().getPart())).take(found.getGroups());
            }
          });
    }
  }
}
