package io.secstream.runtime.internal.cloud;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import io.secstream.crypto.Series;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.ingress.SenderId;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.WordKey;
import io.secstream.runtime.internal.sums.ReadingColumns;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One envelope, read in place. The generated parser would copy every ciphertext and allocate a
 * dozen objects for each reading; this keeps only offsets, and is reused for the next record.
 */
final class EnvelopeView implements ReadingColumns {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int VARINT = WireFormat.WIRETYPE_VARINT;
  private static final int FIXED = WireFormat.WIRETYPE_FIXED64;
  private static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int VERSION = Envelope.VERSION_FIELD_NUMBER << 3 | VARINT;
  private static final int READING = Envelope.READING_FIELD_NUMBER << 3 | BYTES;
  private static final int MARK = Envelope.MARK_FIELD_NUMBER << 3 | BYTES;
  private static final int CONTRACT = EncryptedReading.CONTRACT_FIELD_NUMBER << 3 | FIXED;
  private static final int KEY_SET = EncryptedReading.KEY_SET_FIELD_NUMBER << 3 | FIXED;
  private static final int DEVICE = EncryptedReading.DEVICE_FIELD_NUMBER << 3 | BYTES;
  private static final int BOOT = EncryptedReading.BOOT_FIELD_NUMBER << 3 | BYTES;
  private static final int SEQUENCE = EncryptedReading.SEQUENCE_FIELD_NUMBER << 3 | VARINT;
  private static final int PANE = EncryptedReading.PANE_START_MILLIS_FIELD_NUMBER << 3 | VARINT;
  private static final int COLUMN = EncryptedReading.COLUMNS_FIELD_NUMBER << 3 | BYTES;
  private static final int MORE = EncryptedReading.MORE_READINGS_FIELD_NUMBER << 3 | VARINT;

  private final int[] columnStarts;
  private final int[] columnLengths;
  private final WireCursor input = new WireCursor();
  private byte[] buffer = {};
  private int recordStart;
  private int recordLength;
  private @Nullable Mark mark;
  private long contract;
  private long keySet;
  private int deviceStart;
  private int bootStart;
  private long sequence;
  private long paneStartMillis;
  private long readings;
  private int columns;
  private @Nullable BootSeries seriesOfBoot;

  EnvelopeView(int columnsInContract) {
    columnStarts = new int[columnsInContract];
    columnLengths = new int[columnsInContract];
  }

  /**
   * Throws {@link FormatException} unless the bytes are a whole reading or mark of a known version.
   */
  void read(byte[] source, int start, int length) {
    buffer = source;
    recordStart = start;
    recordLength = length;
    mark = null;
    seriesOfBoot = null;
    int version = 0;
    int bodies = 0;
    input.start(source, start, length);
    try {
      while (input.hasMore()) {
        int tag = input.tag();
        switch (tag) {
          case VERSION -> {
            version = input.uint32();
            Format.ENVELOPE.require(version);
          }
          case READING -> {
            bodies++;
            int outer = input.enter();
            readReading();
            input.leave(outer);
          }
          case MARK -> {
            bodies++;
            int from = input.bytes();
            mark = Mark.parser().parseFrom(source, from, input.position() - from);
          }
          default -> input.skip(tag);
        }
      }
    } catch (IOException e) {
      throw Format.ENVELOPE.malformed("it is cut off or damaged");
    }
    Format.ENVELOPE.require(version);
    if (bodies != 1) {
      throw Format.ENVELOPE.malformed("it must hold one reading or one mark");
    }
    if (mark == null
        && (deviceStart < 0 || bootStart < 0 || sequence < 0 || sequence == Long.MAX_VALUE)) {
      throw Format.ENVELOPE.malformed("its device, boot id or sequence number is wrong");
    }
  }

  /** The mark, or null if the envelope holds a reading. */
  @Nullable Mark mark() {
    return mark;
  }

  long contract() {
    return contract;
  }

  long keySet() {
    return keySet;
  }

  @Override
  public Series series(int column) {
    if (seriesOfBoot == null) {
      return newSeries(column);
    }
    Series known = seriesOfBoot.get(column);
    return known != null ? known : seriesOfBoot.put(column, newSeries(column));
  }

  /** Lets this reading share its series with the others of its boot. */
  void keepSeriesIn(BootSeries ofItsBoot) {
    seriesOfBoot = ofItsBoot;
  }

  @Override
  public long sequence() {
    return sequence;
  }

  long paneStartMillis() {
    return paneStartMillis;
  }

  /** How many readings it stands for. */
  long readings() {
    return readings;
  }

  int columnCount() {
    return columns;
  }

  @Override
  public byte[] buffer() {
    return buffer;
  }

  @Override
  public int columnStart(int column) {
    return columnStarts[column];
  }

  @Override
  public int columnLength(int column) {
    return columnLengths[column];
  }

  byte[] copyColumn(int column) {
    return Arrays.copyOfRange(
        buffer, columnStart(column), columnStart(column) + columnLength(column));
  }

  ByteString copy() {
    return ByteString.copyFrom(buffer, recordStart, recordLength);
  }

  /** A copy of the reading, in which all other columns are empty. */
  EncryptedReading withOnly(BitSet wanted) {
    EncryptedReading.Builder copy =
        EncryptedReading.newBuilder()
            .setContract(contract)
            .setKeySet(keySet)
            .setDevice(device())
            .setBoot(boot())
            .setSequence(sequence)
            .setPaneStartMillis(paneStartMillis)
            .setMoreReadings((int) (readings - 1));
    for (int column = 0; column < columns; column++) {
      copy.addColumns(
          wanted.get(column)
              ? ByteString.copyFrom(buffer, columnStart(column), columnLength(column))
              : ByteString.EMPTY);
    }
    return copy.build();
  }

  ByteString device() {
    return ByteString.copyFrom(buffer, deviceStart, Envelopes.PSEUDONYM_BYTES);
  }

  ByteString boot() {
    return ByteString.copyFrom(buffer, bootStart, Envelopes.BOOT_BYTES);
  }

  void startSender(SenderId sender) {
    sender.start(keySet, buffer, deviceStart);
  }

  /** The one partition that its device writes to. */
  int partition(int partitions) {
    return Envelopes.partitionOf(buffer, deviceStart, partitions);
  }

  WordKey deviceAndKeySet(WordKey key) {
    return key.probe(word(deviceStart, 0), word(deviceStart, 1), keySet, 0);
  }

  WordKey deviceAndBoot(WordKey key) {
    return key.probe(
        word(deviceStart, 0), word(deviceStart, 1), word(bootStart, 0), word(bootStart, 1));
  }

  boolean columnEquals(int column, byte[] bytes) {
    int start = columnStart(column);
    return Arrays.equals(buffer, start, start + columnLength(column), bytes, 0, bytes.length);
  }

  ByteKey.Builder addDevice(ByteKey.Builder key) {
    return key.add(buffer, deviceStart, Envelopes.PSEUDONYM_BYTES);
  }

  ByteKey.Builder addColumn(int column, ByteKey.Builder key) {
    return key.add(buffer, columnStart(column), columnLength(column));
  }

  /** A single column, with what the trusted tier needs to open it. */
  SingleCell cell(int column, Scheme scheme) {
    SingleCell.Builder cell =
        SingleCell.newBuilder()
            .setColumn(column)
            .setKeySet(keySet)
            .setData(UnsafeByteOperations.unsafeWrap(copyColumn(column)));
    if (scheme == Scheme.RANDOM) {
      cell.setDevice(device()).setBoot(boot()).setSequence(sequence);
    }
    return cell.build();
  }

  private long word(int start, int index) {
    return (long) WORDS.get(buffer, start + index * Long.BYTES);
  }

  private Series newSeries(int column) {
    return new Series(
        Arrays.copyOfRange(buffer, deviceStart, deviceStart + Envelopes.PSEUDONYM_BYTES),
        PackedForms.saheSession(buffer, bootStart, column));
  }

  private void readReading() throws IOException {
    contract = keySet = sequence = paneStartMillis = 0;
    deviceStart = bootStart = -1;
    readings = 1;
    columns = 0;
    while (input.hasMore()) {
      int tag = input.tag();
      switch (tag) {
        case CONTRACT -> contract = input.fixed64();
        case KEY_SET -> keySet = input.fixed64();
        case DEVICE -> deviceStart = startOfExactly(Envelopes.PSEUDONYM_BYTES);
        case BOOT -> bootStart = startOfExactly(Envelopes.BOOT_BYTES);
        case SEQUENCE -> sequence = input.varint();
        case PANE -> paneStartMillis = CodedInputStream.decodeZigZag64(input.varint());
        case MORE -> readings = Integer.toUnsignedLong(input.uint32()) + 1;
        case COLUMN -> {
          int start = input.bytes();
          if (columns < columnStarts.length) {
            columnStarts[columns] = start;
            columnLengths[columns] = input.position() - start;
          }
          columns++;
        }
        default -> input.skip(tag);
      }
    }
  }

  /** Where the next bytes field starts, or -1 if it has another length. */
  private int startOfExactly(int wanted) throws IOException {
    int start = input.bytes();
    return input.position() - start == wanted ? start : -1;
  }
}
