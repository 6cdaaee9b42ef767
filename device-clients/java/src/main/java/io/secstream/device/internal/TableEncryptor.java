package io.secstream.device.internal;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.TableChunk;
import io.secstream.protocol.internal.wire.TableEdition;
import io.secstream.schema.InvalidReadingException;
import java.security.SecureRandom;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Checks the rows of a table's edition, and encrypts them as a device would readings. */
public final class TableEncryptor {
  private static final int CHUNK_BYTES = 512 * 1024;

  private record Timed(List<Value> row, List<Value> derived, long fromMillis) {}

  private record Version(List<Value> row, long fromMillis, long untilMillis) {}

  private final TablePlan table;
  private final long delayedRows;
  private final List<Version> versions = new ArrayList<>();

  /**
   * Takes the rows, each with the values of the fields that are not derived.
   *
   * @throws InvalidReadingException if a row does not fit, or two repeat a unique value
   */
  public TableEncryptor(TablePlan table, List<List<Value>> rows) {
    this.table = table;
    List<Timed> byTime =
        rows.stream().map(this::timed).sorted(Comparator.comparingLong(Timed::fromMillis)).toList();
    delayedRows =
        byTime.stream().filter(row -> onStep(row.fromMillis()) != row.fromMillis()).count();
    long[] until = endsOf(byTime);
    table.uniqueFields().forEach(field -> requireUnique(field, byTime, until));
    for (int i = 0; i < until.length; i++) {
      Version version =
          new Version(byTime.get(i).row(), onStep(byTime.get(i).fromMillis()), onStep(until[i]));
      if (version.fromMillis() < version.untilMillis()) {
        versions.add(version);
      }
    }
  }

  public String table() {
    return table.name();
  }

  /** How many rows start within a pane, and so hold only from the next. */
  public long delayedRows() {
    return delayedRows;
  }

  /** The mark for every partition of every stream, once all key sets have their chunks. */
  public byte[] mark(long edition, long fromMillis) {
    return Envelopes.table(
        TableEdition.newBuilder()
            .setTable(table.name())
            .setEdition(edition)
            .setFromMillis(onStep(fromMillis)));
  }

  /** The edition under the bundle's key set, shuffled so that a row's place tells nothing. */
  public List<TableChunk> encrypt(long edition, DeviceBundle bundle) {
    StreamEncryptor encryptor = new StreamEncryptor(bundle, table.contract(), new SharedCiphers());
    Collections.shuffle(versions, new SecureRandom());
    List<TableChunk.Builder> chunks = new ArrayList<>(List.of(TableChunk.newBuilder()));
    int bytes = 0;
    for (Version version : versions) {
      if (bytes >= CHUNK_BYTES) {
        chunks.add(TableChunk.newBuilder());
        bytes = 0;
      }
      ByteString envelope =
          Draft.encrypt(List.of(encryptor.draft(version.row()))).get(0).envelope();
      bytes += envelope.size();
      chunks
          .get(chunks.size() - 1)
          .addRowsBuilder()
          .setEnvelope(envelope)
          .setFromMillis(version.fromMillis())
          .setUntilMillis(version.untilMillis());
    }
    long keySet = table.contract().plaintext() ? Envelopes.NO_KEY_SET : bundle.keys().id();
    return IntStream.range(0, chunks.size())
        .mapToObj(
            number ->
                chunks
                    .get(number)
                    .setVersion(Format.TABLE.version())
                    .setTable(table.name())
                    .setEdition(edition)
                    .setKeySet(keySet)
                    .setGeneration(table.contract().generation())
                    .setNumber(number)
                    .setChunks(chunks.size())
                    .build())
        .toList();
  }

  private Timed timed(List<Value> row) {
    List<Value> reading = table.asReading(row);
    List<Value> derived = table.contract().derive(reading);
    long from =
        table.timeField() != null
                && derived.get(table.contract().indexOf(table.timeField()))
                    instanceof Value.Time time
            ? time.epochMillis()
            : Long.MIN_VALUE;
    return new Timed(reading, derived, from);
  }

  /** A row ends where a later one has its value in the first unique field. */
  private long[] endsOf(List<Timed> byTime) {
    long[] until = new long[byTime.size()];
    Arrays.fill(until, Long.MAX_VALUE);
    if (!table.uniqueFields().isEmpty()) {
      forEachRepeat(
          table.uniqueFields().get(0),
          byTime,
          (earlier, later) -> {
            if (byTime.get(earlier).fromMillis() < byTime.get(later).fromMillis()) {
              until[earlier] = byTime.get(later).fromMillis();
            }
          });
    }
    return until;
  }

  private void requireUnique(String field, List<Timed> byTime, long[] until) {
    forEachRepeat(
        field,
        byTime,
        (earlier, later) -> {
          if (byTime.get(later).fromMillis() < until[earlier]) {
            Value value = byTime.get(later).derived().get(table.contract().indexOf(field));
            throw new InvalidReadingException(
                "'%s' is unique in table '%s', but two rows have '%s' at once; remove one, or leave 'unique' out"
                    .formatted(field, table.name(), value.toText(ZoneOffset.UTC)));
          }
        });
  }

  /** Gives each row whose value an earlier one has, after the last such row. */
  private void forEachRepeat(String field, List<Timed> rows, BiConsumer<Integer, Integer> repeats) {
    int place = table.contract().indexOf(field);
    Map<Value, Integer> last = new HashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      Value value = rows.get(i).derived().get(place);
      Integer earlier = value instanceof Value.Null ? null : last.put(value, i);
      if (earlier != null) {
        repeats.accept(earlier, i);
      }
    }
  }

  /** The start of the first pane that begins at or after the time. The cloud sees no more of it. */
  private long onStep(long timeMillis) {
    boolean endless = timeMillis == Long.MIN_VALUE || timeMillis == Long.MAX_VALUE;
    return endless
        ? timeMillis
        : timeMillis + Math.floorMod(-timeMillis, table.contract().pane().toMillis());
  }
}
