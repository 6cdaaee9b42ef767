package io.secstream.history.internal.share;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.history.internal.keys.ResultCipher;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.Entries;
import io.secstream.protocol.internal.wire.EntriesRequest;
import io.secstream.protocol.internal.wire.HistoryEntry;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.InventoryRequest;
import io.secstream.protocol.internal.wire.KeptRow;
import io.secstream.protocol.internal.wire.LayoutSelection;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ResultField;
import io.secstream.protocol.internal.wire.ResultLayout;
import io.secstream.protocol.internal.wire.SelectRequest;
import io.secstream.protocol.internal.wire.StoredPart;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads a shared scope: first what is stored, and then what comes. A result that does not open is
 * given as a failure. Not thread-safe.
 */
public final class ScopeReader {
  private static final int ATTEMPTS = 8;
  private static final int PAGE = 256;

  private final Recipient recipient;
  private final String scope;
  private Inventory inventory;
  private long fromMillis = ValueType.Temporal.YEAR_1_MILLIS;
  private long untilMillis = ValueType.Temporal.YEAR_10000_MILLIS;
  private long lastId;

  /** Throws {@link HistoryException} unless the recipient has a grant. */
  public ScopeReader(Recipient recipient, String scope) {
    this.recipient = recipient;
    this.scope = scope;
    this.inventory = takeInventory();
  }

  /** Whether the scope had no stored result when it last looked. */
  public boolean isEmpty() {
    return inventory.getPartsCount() == 0;
  }

  /** The app's, once it has a result. */
  public ZoneId zone() {
    return latestFirst().stream()
        .findFirst()
        .map(layout -> ZoneId.of(layout.getTimezone()))
        .orElse(ZoneOffset.UTC);
  }

  /** Those of the stored results. The ones that only earlier results have come last. */
  public List<String> columns() {
    return latestFirst().stream().flatMap(layout -> namesOf(layout).stream()).distinct().toList();
  }

  /**
   * From now on it gives only the windows that start at the first time or later, and before the
   * second.
   */
  public void keepTo(Instant from, Instant until) {
    fromMillis = clamped(from);
    untilMillis = clamped(until);
  }

  /** Gives the last revision of each stored result, from one snapshot and in no order. */
  public void readStored(Consumer<SharedRow> rows) {
    for (int attempt = 1; ; attempt++) {
      Map<Long, Part> parts = partsOf(inventory.getPartsList());
      try {
        recipient.service().select(selection(), found -> take(found.getEntry(), parts, rows));
        return;
      } catch (HistoryException e) {
        // The service says so before it sends any entry.
        if (e.problem() != Problem.STALE || attempt == ATTEMPTS) {
          throw e;
        }
        inventory = takeInventory();
      }
    }
  }

  /**
   * Gives some of the revisions that were stored after those that it has given, and says if there
   * were any.
   */
  public boolean readNext(Consumer<SharedRow> rows) {
    Entries page =
        recipient
            .service()
            .call(
                HistoryRoute.ENTRIES,
                EntriesRequest.newBuilder()
                    .setShelf(scope)
                    .setAfterId(lastId)
                    .setLimit(PAGE)
                    .build());
    Map<Long, Part> parts = partsOf(page.getPartsList());
    page.getEntriesList().forEach(entry -> take(entry, parts, rows));
    return page.getEntriesCount() > 0;
  }

  private Inventory takeInventory() {
    var unused = recipient.ofScope(scope);
    Inventory taken =
        recipient
            .service()
            .call(HistoryRoute.INVENTORY, InventoryRequest.newBuilder().setShelf(scope).build());
    taken.getPartsList().forEach(this::checked);
    return taken;
  }

  private SelectRequest selection() {
    SelectRequest.Builder request = SelectRequest.newBuilder().setShelf(scope);
    for (StoredPart part : inventory.getPartsList()) {
      long pane = part.getPart().getResults().getPaneMillis();
      LayoutSelection.Builder layout =
          request
              .addLayoutsBuilder()
              .addSentColumns(ResultColumns.CAPSULE)
              .addSentColumns(ResultColumns.SEALED);
      layout.addPartsBuilder().setPart(part.getId());
      if (fromMillis < untilMillis) {
        layout
            .addListedBuilder()
            .setFromMillis(fromMillis - Math.floorMod(fromMillis, pane))
            .setUntilMillis(untilMillis + Math.floorMod(-untilMillis, pane));
      }
    }
    return request.build();
  }

  private void take(HistoryEntry entry, Map<Long, Part> parts, Consumer<SharedRow> rows) {
    Part part = parts.get(entry.getPart());
    if (part == null) {
      throw Problem.FAILED.because(
          "the history service has sent an entry of a part that it did not name");
    }
    ResultLayout layout = part.getResults();
    long pane = entry.getReading().getPaneStartMillis();
    if (pane < untilMillis && pane + layout.getPaneMillis() > fromMillis) {
      open(part, entry, ATTEMPTS)
          .ifPresent(
              result ->
                  rows.accept(
                      new SharedRow(result, namesOf(layout), ZoneId.of(layout.getTimezone()))));
    }
    lastId = Math.max(lastId, entry.getId());
  }

  /** Empty if its time is not wanted. */
  private Optional<Result> open(Part part, HistoryEntry entry, int attempts) {
    KeptRow row;
    try {
      row = recipient.ofScope(scope).open(part, entry.getReading());
    } catch (InvalidCiphertextException | FormatException e) {
      return attempts > 1 && recipient.refresh()
          ? open(part, entry, attempts - 1)
          : Optional.of(
              new Result(
                  scope,
                  entry.getReading().getPaneStartMillis(),
                  List.of(Value.from("stored result " + entry.getId())),
                  0,
                  List.of(),
                  "a stored result does not open (" + e.getMessage() + ")"));
    }
    long time = ResultCipher.timeOf(row);
    return time < fromMillis || time >= untilMillis
        ? Optional.empty()
        : Optional.of(
            new Result(
                scope,
                row.getWindowStartMillis(),
                row.getKeyList().stream().map(Literals::fromWire).toList(),
                row.getRevision(),
                row.getValuesList().stream().map(Literals::fromWire).toList(),
                row.hasFailure() ? row.getFailure() : null));
  }

  private List<ResultLayout> latestFirst() {
    return inventory.getPartsList().stream()
        .sorted(Comparator.comparingLong(StoredPart::getId).reversed())
        .map(part -> part.getPart().getResults())
        .toList();
  }

  private Map<Long, Part> partsOf(List<StoredPart> parts) {
    Map<Long, Part> byId = new HashMap<>();
    parts.forEach(part -> byId.put(part.getId(), checked(part)));
    return byId;
  }

  /**
   * The shelf is what a row is sealed to, so another's would let that scope's rows pass for this
   * one's.
   */
  private Part checked(StoredPart stored) {
    Part part = stored.getPart();
    if (!part.getShelf().equals(scope) || part.getResults().getPaneMillis() < 1) {
      throw Problem.FAILED.because(
          "the history service has sent a part that holds no results of '" + scope + "'");
    }
    try {
      var unused = ZoneId.of(part.getResults().getTimezone());
    } catch (DateTimeException e) {
      throw Problem.FAILED.because(
          "'%s' has results in the time zone '%s', which this Java does not know"
              .formatted(scope, part.getResults().getTimezone()),
          e);
    }
    return part;
  }

  private static List<String> namesOf(ResultLayout layout) {
    return layout.getFieldsList().stream().map(ResultField::getName).toList();
  }

  private static long clamped(Instant time) {
    Instant first = Instant.ofEpochMilli(ValueType.Temporal.YEAR_1_MILLIS);
    Instant last = Instant.ofEpochMilli(ValueType.Temporal.YEAR_10000_MILLIS);
    return (time.isBefore(first) ? first : time.isAfter(last) ? last : time).toEpochMilli();
  }
}
