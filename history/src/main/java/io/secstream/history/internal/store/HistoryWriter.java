package io.secstream.history.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.history.internal.form.PartForm;
import io.secstream.history.internal.form.TokenRekeying;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.KeepRequest;
import io.secstream.protocol.internal.wire.KeptField;
import io.secstream.protocol.internal.wire.KeptResult;
import io.secstream.protocol.internal.wire.OrderNode;
import io.secstream.protocol.internal.wire.OrderReply;
import io.secstream.protocol.internal.wire.OrderRequest;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.PlaceRequest;
import io.secstream.protocol.internal.wire.RekeyRequest;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What can be changed in an app's history. Each call is one transaction. Thread-safe. */
public record HistoryWriter(Database database, String app, Clock clock) {
  /** The record of how far the history topic has been stored. */
  public static final String READINGS_BOOKMARK = "readings-bookmark";

  /** The record that says why readings may be missing, if they may. */
  public static final String LOSS = "loss";

  static final String RESULTS_BOOKMARK = "results-bookmark";

  /** The record of how many readings did not fit their parts. */
  static final String MALFORMED = "malformed";

  /**
   * Stores the readings that it does not have, if the bookmark is still at {@code after}. A
   * malformed one is only counted, since it would hold up all later ones for good.
   */
  public long store(List<HistoryBatch> batches, String after, String bookmark) {
    Map<Part, PartForm> forms = new HashMap<>();
    Map<Part, List<PartWriter.Identified>> byPart = new LinkedHashMap<>();
    for (HistoryBatch batch : batches) {
      PartForm form = forms.computeIfAbsent(batch.getPart(), PartForm::of);
      List<PartWriter.Identified> entries = entriesOf(batch.getPart(), byPart);
      batch.getReadingsList().stream()
          .filter(form::fits)
          .forEach(reading -> entries.add(new PartWriter.Identified(identityOf(reading), reading)));
    }
    long malformed =
        batches.stream().mapToLong(HistoryBatch::getReadingsCount).sum()
            - byPart.values().stream().mapToLong(List::size).sum();
    return database.write(
        transaction -> {
          Notes notes = new Notes(transaction, app);
          notes.advance(READINGS_BOOKMARK, after, bookmark);
          if (malformed > 0) {
            notes.put(MALFORMED, Long.toString(notes.count(MALFORMED) + malformed));
          }
          return add(new Shelves(transaction, app), byPart);
        });
  }

  public long keep(KeepRequest request) {
    Map<Part, PartForm> forms = new HashMap<>();
    Map<List<Object>, KeptResult> latest = new LinkedHashMap<>();
    for (KeptResult result : request.getResultsList()) {
      if (Integer.compareUnsigned(result.getPart(), request.getPartsCount()) >= 0
          || !request.getParts(result.getPart()).hasResults()) {
        throw Problem.INVALID.because("a result names no part of results");
      }
      Part part = request.getParts(result.getPart());
      forms.computeIfAbsent(part, PartForm::of).require(result.getEntry());
      latest.put(List.of(part.getShelf(), result.getIdentity()), result);
    }
    return database.write(
        transaction -> {
          Notes notes = new Notes(transaction, app);
          notes.advance(RESULTS_BOOKMARK, request.getAfter(), request.getBookmark());
          request.getPartsList().forEach(part -> requireOpen(notes, part));
          Shelves shelves = new Shelves(transaction, app);
          Map<String, Long> ids = new HashMap<>();
          List<EntryRow> replaced = new ArrayList<>();
          Map<Part, List<PartWriter.Identified>> byPart = new LinkedHashMap<>();
          for (KeptResult result : latest.values()) {
            Part part = request.getParts(result.getPart());
            long shelf = ids.computeIfAbsent(part.getShelf(), shelves::idOf);
            replaced.addAll(
                transaction.list(
                    EntryRow.SELECT + "WHERE shelf = ? AND identifier = ?",
                    EntryRow::read,
                    shelf,
                    result.getIdentity()));
            entriesOf(part, byPart)
                .add(new PartWriter.Identified(result.getIdentity(), result.getEntry()));
          }
          Deletion.delete(shelves, replaced);
          return add(shelves, byPart);
        });
  }

  /** Returns how many of the entries were still to be moved. */
  public long rekey(RekeyRequest request) {
    Map<Long, EncryptedReading> next = new HashMap<>();
    request.getEntriesList().forEach(entry -> next.put(entry.getId(), entry.getReading()));
    return database.write(
        transaction -> {
          Shelves shelves = new Shelves(transaction, app);
          requireOpen(new Notes(transaction, app), request.getTo());
          Optional<PartRow> from = shelves.find(request.getFrom());
          if (from.isEmpty()) {
            return 0;
          } else if (from.get().part().getKey() == request.getTo().getKey()
              || !withoutKey(from.get().part()).equals(withoutKey(request.getTo()))) {
            throw Problem.INVALID.because(
                "entries move only to another key, within their shelf and layout");
          }
          TokenRekeying tokens =
              new TokenRekeying(from.get().part(), request.getTo(), request.getTokensMap());
          List<EntryRow> rows = new ArrayList<>();
          new TreeSet<>(next.keySet())
              .forEach(
                  id ->
                      rows.addAll(
                          transaction.list(EntryRow.SELECT + "WHERE id = ?", EntryRow::read, id)));
          rows.removeIf(row -> row.part() != request.getFrom());
          new PartWriter(shelves, from.get())
              .moveTo(
                  new PartWriter(shelves, shelves.open(request.getTo())),
                  rows,
                  row -> tokens.complete(row.reading(), requireNonNull(next.get(row.id()))));
          return rows.size();
        });
  }

  /**
   * Bars the key to re-keyings and results, so that none can land between this and its destruction.
   */
  public Inventory release(long key) {
    return database.write(
        transaction -> {
          new Notes(transaction, app).put(releaseOf(key), "released");
          return Inventory.newBuilder()
              .addAllParts(
                  new Shelves(transaction, app)
                      .parts().stream()
                          .filter(part -> part.part().getKey() == key)
                          .map(part -> part.toWire().build())
                          .toList())
              .build();
        });
  }

  /**
   * It writes only when a column first gets an order, or one of another kind. A part that has gone
   * has an empty order, as it has no entries in a selection.
   */
  public OrderReply order(OrderRequest request) {
    if (request.getIndex() != KeptField.Index.OPE && request.getIndex() != KeptField.Index.MOPE) {
      throw Problem.INVALID.because("an order is under OPE or mOPE");
    }
    Function<Transaction, Optional<Order>> find =
        transaction -> orderOf(transaction, request.getPart(), request.getColumn());
    OrderReply empty =
        OrderReply.newBuilder()
            .addAllNodes(
                Collections.nCopies(request.getPathsCount(), OrderNode.getDefaultInstance()))
            .build();
    Function<Transaction, OrderReply> begin =
        transaction -> {
          Optional<Order> order = find.apply(transaction);
          order.ifPresent(found -> found.become(request.getIndex()));
          return order.map(found -> found.answer(request)).orElse(empty);
        };
    return database
        .read(
            transaction ->
                find.apply(transaction)
                    .filter(order -> order.isOfKind(request.getIndex()))
                    .map(order -> order.answer(request)))
        .orElseGet(() -> database.write(begin));
  }

  public OrderReply place(PlaceRequest request) {
    return database.write(
        transaction ->
            orderOf(transaction, request.getPart(), request.getOrder().getColumn())
                .map(order -> order.place(request))
                .orElse(OrderReply.getDefaultInstance()));
  }

  /** Replaces one of the app's small records by what a function makes of it, and returns that. */
  public ByteString revise(String note, UnaryOperator<ByteString> change) {
    return database.write(
        transaction -> {
          Notes notes = new Notes(transaction, app);
          ByteString next = change.apply(notes.get(note));
          notes.put(note, next);
          return next;
        });
  }

  private long add(Shelves shelves, Map<Part, List<PartWriter.Identified>> byPart) {
    long added = 0;
    for (Map.Entry<Part, List<PartWriter.Identified>> part : byPart.entrySet()) {
      added +=
          new PartWriter(shelves, shelves.open(part.getKey())).add(part.getValue(), clock.millis());
    }
    return added;
  }

  private Optional<Order> orderOf(Transaction transaction, long part, int column) {
    return new Shelves(transaction, app).find(part).map(row -> Order.of(transaction, row, column));
  }

  private static List<PartWriter.Identified> entriesOf(
      Part part, Map<Part, List<PartWriter.Identified>> byPart) {
    return byPart.computeIfAbsent(part, absent -> new ArrayList<>());
  }

  private static ByteString identityOf(EncryptedReading reading) {
    return reading
        .getDevice()
        .concat(reading.getBoot())
        .concat(
            ByteString.copyFrom(
                ByteBuffer.allocate(Long.BYTES).putLong(reading.getSequence()).array()));
  }

  private static Part withoutKey(Part part) {
    return part.toBuilder().clearKey().clearRekeyed().clearPublicKeys().build();
  }

  private static void requireOpen(Notes notes, Part part) {
    if (!notes.get(releaseOf(part.getKey())).isEmpty()) {
      throw Problem.STALE.because("a key of '" + part.getShelf() + "' has been replaced meanwhile");
    }
  }

  private static String releaseOf(long key) {
    return "released/" + HexFormat.of().toHexDigits(key);
  }
}
