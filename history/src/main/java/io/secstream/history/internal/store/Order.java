package io.secstream.history.internal.store;

import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.KeptField;
import io.secstream.protocol.internal.wire.OrderReply;
import io.secstream.protocol.internal.wire.OrderRequest;
import io.secstream.protocol.internal.wire.PlaceRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Which kind of order codes a column of a part has, and the version of their meaning. */
record Order(Terms terms) {
  private static final int MAX_TERMS_SENT = 100_000;
  private static final Pattern OPE_CODE = Pattern.compile("[0-9a-f]{1,128}");

  static Order of(Transaction transaction, PartRow part, int column) {
    if (!part.part().getReadings().getIndexedList().contains(column)) {
      throw Problem.INVALID.because(
          "column %s of '%s' has no index".formatted(column, part.part().getShelf()));
    }
    return new Order(new Terms(transaction, part.id(), column));
  }

  boolean isOfKind(KeptField.Index kind) {
    return field("kind") == kind.getNumber();
  }

  /** Drops any codes of another kind. */
  void become(KeptField.Index kind) {
    if (!isOfKind(kind)) {
      terms
          .transaction()
          .update(
              "UPDATE history_terms SET code = NULL WHERE part = ? AND place = ?",
              terms.part(),
              terms.place());
      renew(kind);
    }
  }

  void requireVersion(long version) {
    if (version == 0 || field("version") != version) {
      throw Problem.STALE.because("an order index has changed meanwhile");
    }
  }

  OrderReply answer(OrderRequest request) {
    OrderReply.Builder reply = OrderReply.newBuilder().setVersion(field("version"));
    if (request.getPathsCount() > 0) {
      requireVersion(request.getVersion());
      request.getPathsList().forEach(path -> reply.addNodes(new OrderTree(terms).node(path)));
    }
    return reply
        .addAllUnplaced(
            terms.unplaced(Math.min(MAX_TERMS_SENT, Math.max(0, request.getUnplaced()))))
        .build();
  }

  OrderReply place(PlaceRequest request) {
    requireVersion(request.getOrder().getVersion());
    boolean mutable = isOfKind(KeptField.Index.MOPE);
    if (mutable
        ? request.getCodesCount() > 0
        : (request.getRunsCount() > 0
            || !request.getCodesMap().values().stream().allMatch(OPE_CODE.asMatchPredicate()))) {
      throw Problem.INVALID.because("the codes are not of the index's kind");
    }
    Map<Long, String> fixed = new HashMap<>(request.getCodesMap());
    request.getNullsList().forEach(term -> fixed.put(term, Terms.OUT_OF_ORDER));
    // Another query may have given the same codes.
    var unused = terms.place(fixed);
    if (request.getRunsCount() > 0) {
      new OrderTree(terms).insert(request.getRunsMap());
      renew(KeptField.Index.MOPE);
    }
    return OrderReply.newBuilder().setVersion(field("version")).build();
  }

  /** Forgets the values that no entry has any longer. */
  void prune() {
    List<String> freed = terms.prune();
    if (!freed.isEmpty() && isOfKind(KeptField.Index.MOPE)) {
      new OrderTree(terms).closeGaps(freed);
      renew(KeptField.Index.MOPE);
    }
  }

  private void renew(KeptField.Index kind) {
    terms
        .transaction()
        .update(
            "INSERT INTO history_orders VALUES (?, ?, ?, ?) ON CONFLICT (part, place) DO UPDATE SET kind = excluded.kind, version = excluded.version",
            terms.part(),
            terms.place(),
            kind.getNumber(),
            terms.transaction().newId());
  }

  private long field(String name) {
    return terms
        .transaction()
        .number(
            "SELECT " + name + " FROM history_orders WHERE part = ? AND place = ?",
            terms.part(),
            terms.place());
  }
}
