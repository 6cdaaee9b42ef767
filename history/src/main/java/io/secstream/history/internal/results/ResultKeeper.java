package io.secstream.history.internal.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.keys.ResultCipher;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.InventoryRequest;
import io.secstream.protocol.internal.wire.KeepRequest;
import io.secstream.protocol.internal.wire.KeptResult;
import io.secstream.protocol.internal.wire.KeptRow;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ResultLayout;
import io.secstream.protocol.internal.wire.ScopeState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** Puts an app's results into history, each under its scope's present key. Not thread-safe. */
public final class ResultKeeper {
  private static final int RESULTS_AT_ONCE = 256;
  private static final int IDENTITY_BYTES = 16;

  /** Ends the mark of a writer that has stored some of what follows the bookmark. */
  private static final char AFTER_MARK = '\n';

  private record Identity(String shelf, ByteString hash) {}

  private final Owner owner;
  private final Plan plan;
  private final SecretBytes sealingKey;
  private final Map<String, List<String>> names;
  private final Map<String, HistoryPlan.KeptResults> kept = new HashMap<>();
  private final Map<Part, ResultCipher> ciphers = new HashMap<>();

  /** The bookmark as the service has it. */
  private String stored;

  /** An operator's certificate is enough. */
  public ResultKeeper(Owner owner, Plan plan, SecretBytes sealingKey) {
    this.owner = owner;
    this.plan = plan;
    this.sealingKey = sealingKey;
    this.names = plan.resultColumns();
    plan.history().results().forEach(results -> kept.put(results.name(), results));
    this.stored =
        owner
            .service()
            .call(HistoryRoute.INVENTORY, InventoryRequest.getDefaultInstance())
            .getBookmark();
  }

  /** The last that was stored; empty if none was. */
  public String bookmark() {
    return stored.substring(stored.indexOf(AFTER_MARK) + 1);
  }

  /**
   * Stores those of the results that the app keeps, and then the bookmark. Storing them again after
   * a crash changes nothing.
   *
   * @throws HistoryException that is {@code STALE} if another process has stored any since
   */
  public void keep(List<Result> results, String nextBookmark) {
    Map<Identity, Result> latest = new LinkedHashMap<>();
    results.stream()
        .filter(result -> kept.containsKey(result.node()))
        .forEach(result -> latest.put(identityOf(result), result));
    List<Map.Entry<Identity, Result>> all = List.copyOf(latest.entrySet());
    int start = 0;
    do {
      int end = Math.min(all.size(), start + RESULTS_AT_ONCE);
      // Without a mark, a writer that lags could put an earlier revision between two of these
      // pages.
      String next =
          end == all.size() ? nextBookmark : UUID.randomUUID().toString() + AFTER_MARK + bookmark();
      owner
          .service()
          .call(
              HistoryRoute.KEEP,
              encrypt(all.subList(start, end)).setAfter(stored).setBookmark(next).build());
      stored = next;
      start = end;
    } while (start < all.size());
  }

  /**
   * The keys are asked for after the results were read, so none that follows a revocation gets an
   * earlier key.
   */
  private KeepRequest.Builder encrypt(List<Map.Entry<Identity, Result>> results) {
    List<ScopeState> scopes = results.isEmpty() ? List.of() : owner.refresh().getScopesList();
    List<Part> parts = new ArrayList<>();
    List<Supplier<KeptResult>> work = new ArrayList<>();
    for (Map.Entry<Identity, Result> result : results) {
      String shelf = result.getKey().shelf();
      ResultShape shape =
          ResultShape.of(
              result.getValue(),
              requireNonNull(names.get(shelf)),
              requireNonNull(kept.get(shelf)),
              plan.timezone());
      Part part = partOf(shelf, shape.layout(), scopes);
      if (!parts.contains(part)) {
        parts.add(part);
      }
      ResultCipher cipher = ciphers.computeIfAbsent(part, ResultCipher::new);
      KeptResult.Builder wire =
          KeptResult.newBuilder().setPart(parts.indexOf(part)).setIdentity(result.getKey().hash());
      work.add(() -> wire.setEntry(cipher.encrypt(shape.row())).build());
    }
    return KeepRequest.newBuilder()
        .addAllParts(parts)
        .addAllResults(work.parallelStream().map(Supplier::get).toList());
  }

  private static Part partOf(String shelf, ResultLayout layout, List<ScopeState> scopes) {
    ScopeState scope =
        scopes.stream()
            .filter(each -> each.getName().equals(shelf))
            .findFirst()
            .orElseThrow(
                () ->
                    Problem.FAILED.because(
                        "the app has been upgraded, and no longer keeps '"
                            + shelf
                            + "'; run this again"));
    return Part.newBuilder()
        .setShelf(shelf)
        .setKey(scope.getKey())
        .setResults(layout)
        .setPublicKeys(scope.getPublicKey())
        .build();
  }

  /** The window is part of the hash, so the cloud cannot follow a group from one to the next. */
  private Identity identityOf(Result result) {
    List<Value> key =
        result.key().stream()
            .map(
                part ->
                    part instanceof Value.Decimal number
                        ? new Value.Decimal(number.value().stripTrailingZeros())
                        : part)
            .toList();
    byte[] row =
        KeptRow.newBuilder()
            .setWindowStartMillis(result.windowStartMillis())
            .addAllKey(Literals.toWire(key))
            .build()
            .toByteArray();
    SecretBytes hash =
        sealingKey.derive(
            IDENTITY_BYTES, "history-identity".getBytes(UTF_8), result.node().getBytes(UTF_8), row);
    return new Identity(result.node(), ByteString.copyFrom(hash.reveal()));
  }
}
