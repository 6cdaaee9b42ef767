package io.secstream.history.internal.query;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.history.internal.form.OrderPaths;
import io.secstream.history.internal.keys.ReadingKeys;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.value.Ranks;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.CodeRange;
import io.secstream.protocol.internal.wire.KeptField;
import io.secstream.protocol.internal.wire.OrderReply;
import io.secstream.protocol.internal.wire.OrderRequest;
import io.secstream.protocol.internal.wire.OrderState;
import io.secstream.protocol.internal.wire.PlaceRequest;
import io.secstream.protocol.internal.wire.Term;
import io.secstream.protocol.internal.wire.TermRun;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The trusted tier's side of one column's order in one part: it gives terms their codes, and finds
 * those of bounds.
 */
final class OrderIndex {
  private static final int TERMS_AT_ONCE = 1000;

  private final HistoryClient service;
  private final long part;
  private final ReadingKeys keys;
  private final int column;
  private final Ranks ranks;

  /** Null under mOPE. */
  private final @Nullable Function<BigInteger, String> fixedCodes;

  private long version;

  OrderIndex(HistoryClient service, long part, ReadingKeys keys, Layout.Stored field) {
    this.service = service;
    this.part = part;
    this.keys = keys;
    this.column = field.column();
    this.ranks = Ranks.of(field.type());
    this.fixedCodes =
        field.index() == KeptField.Index.MOPE
            ? null
            : keys.orderCodes(column, new IntegerRange(ranks.least(), ranks.range().max()));
  }

  /** Places terms for as long as there is time. The entries of any others come one by one. */
  OrderState prepare(BooleanSupplier hasTime) {
    boolean more;
    do {
      OrderReply reply =
          service.call(
              HistoryRoute.ORDER,
              request().setUnplaced(hasTime.getAsBoolean() ? TERMS_AT_ONCE : 0).build());
      version = reply.getVersion();
      more =
          place(reply.getUnplacedList())
              && reply.getUnplacedCount() == TERMS_AT_ONCE
              && hasTime.getAsBoolean();
    } while (more);
    return state();
  }

  CodeRange codesOf(Interval interval) {
    Interval all = Interval.of(ranks);
    SortedSet<BigInteger> bounds = new TreeSet<>(List.of(interval.least(), interval.greatest()));
    Function<BigInteger, String> codes = fixedCodes != null ? fixedCodes : placesOf(bounds);
    return CodeRange.newBuilder()
        .setLow(
            interval.least().equals(all.least())
                ? OrderPaths.BELOW_ALL
                : codes.apply(interval.least()))
        .setHigh(
            interval.greatest().equals(all.greatest())
                ? OrderPaths.ABOVE_ALL
                : codes.apply(interval.greatest()))
        .build();
  }

  /** Says whether any could be placed. A damaged one never is. */
  private boolean place(List<Term> terms) {
    PlaceRequest.Builder request = PlaceRequest.newBuilder().setPart(part).setOrder(state());
    NavigableMap<BigInteger, Long> ranked = new TreeMap<>();
    for (Term term : terms) {
      valueOf(term.getValue())
          .ifPresent(
              value -> {
                if (value instanceof Value.Null) {
                  request.addNulls(term.getId());
                } else {
                  ranked.put(ranks.rankOf(value), term.getId());
                }
              });
    }
    if (fixedCodes != null) {
      Function<BigInteger, String> codes = fixedCodes;
      ranked.forEach((rank, term) -> request.putCodes(term, codes.apply(rank)));
    } else {
      Map<String, TermRun.Builder> runs = new HashMap<>();
      search(ranked.navigableKeySet())
          .forEach(
              (rank, path) -> {
                if (OrderPaths.isPath(path)) {
                  runs.computeIfAbsent(path, absent -> TermRun.newBuilder())
                      .addTerms(requireNonNull(ranked.get(rank)));
                }
              });
      runs.forEach((path, run) -> request.putRuns(path, run.build()));
    }
    boolean any = request.getNullsCount() + request.getCodesCount() + request.getRunsCount() > 0;
    if (any) {
      version = service.call(HistoryRoute.PLACE, request.build()).getVersion();
    }
    return any;
  }

  /** The empty tree's root would sort with NULL. */
  private Function<BigInteger, String> placesOf(SortedSet<BigInteger> bounds) {
    Map<BigInteger, String> places = search(bounds);
    return rank ->
        Optional.ofNullable(places.get(rank))
            .filter(place -> !place.isEmpty())
            .orElse(OrderPaths.BELOW_ALL);
  }

  /**
   * Takes all the ranks down the tree together, with one call for each level. Each ends at the code
   * of its value, or else at the path of the empty node where that belongs.
   */
  private SortedMap<BigInteger, String> search(SortedSet<BigInteger> sought) {
    SortedMap<BigInteger, String> found = new TreeMap<>();
    Map<String, List<BigInteger>> level =
        sought.isEmpty() ? Map.of() : Map.of("", List.copyOf(sought));
    while (!level.isEmpty()) {
      List<String> paths = List.copyOf(level.keySet());
      OrderReply reply =
          service.call(
              HistoryRoute.ORDER, request().addAllPaths(paths).setVersion(version).build());
      Answers.require(
          reply.getNodesCount() == paths.size() && paths.stream().allMatch(OrderPaths::isPath),
          "an order index that is no tree");
      Map<String, List<BigInteger>> below = new TreeMap<>();
      for (int i = 0; i < paths.size(); i++) {
        String path = paths.get(i);
        List<BigInteger> node =
            reply.getNodes(i).getValuesList().stream().map(this::rankInTree).toList();
        for (BigInteger rank : requireNonNull(level.get(path))) {
          int place = Collections.binarySearch(node, rank);
          if (node.isEmpty() || place >= 0) {
            found.put(rank, node.isEmpty() ? path : OrderPaths.code(path, place));
          } else {
            below
                .computeIfAbsent(OrderPaths.child(path, -place - 1), absent -> new ArrayList<>())
                .add(rank);
          }
        }
      }
      level = below;
    }
    return found;
  }

  private BigInteger rankInTree(ByteString bytes) {
    return ranks.rankOf(
        valueOf(bytes)
            .orElseThrow(
                () ->
                    Problem.FAILED.because(
                        "an order index in the history database is damaged; rotate the keys, and re-key")));
  }

  private Optional<Value> valueOf(ByteString bytes) {
    try {
      return Optional.of(keys.opener().open(column, bytes));
    } catch (InvalidCiphertextException e) {
      return Optional.empty();
    }
  }

  private OrderState state() {
    return OrderState.newBuilder().setColumn(column).setVersion(version).build();
  }

  private OrderRequest.Builder request() {
    return OrderRequest.newBuilder()
        .setPart(part)
        .setColumn(column)
        .setIndex(fixedCodes == null ? KeptField.Index.MOPE : KeptField.Index.OPE);
  }
}
