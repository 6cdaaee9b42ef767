package io.secstream.cli.internal.intake;

import io.secstream.cli.internal.spill.ExternalSorter;
import io.secstream.cli.internal.spill.RecordBuilder;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.Value;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * The readings of all input files in event-time order. Equal times keep the order of the inputs and
 * of their rows.
 */
public final class SortedReadings implements AutoCloseable, Iterable<Reading> {
  private static final long MEMORY_BYTES = 32 << 20;
  private static final int ROWS_PER_REPORT = 4096;
  private static final Comparator<byte[]> BY_TIME =
      Comparator.comparingLong(record -> ByteBuffer.wrap(record).getLong());

  private final List<Input> inputs;
  private final ExternalSorter sorter;
  private final RecordBuilder records = new RecordBuilder();
  private long rows;

  private SortedReadings(List<Input> inputs, Path scratchDirectory) {
    this.inputs = List.copyOf(inputs);
    this.sorter = new ExternalSorter(BY_TIME, scratchDirectory, MEMORY_BYTES);
  }

  /**
   * Reads every input once and wholly, so that all problems are known before anything is sent.
   *
   * @param zone the zone of times that name none
   * @param rowsRead told now and then, and at the end, how many rows all inputs have given so far,
   *     rejected ones included
   * @throws UnreadableInputException if a file is missing, damaged, ambiguous or lacks a column
   * @throws java.io.UncheckedIOException if the scratch directory cannot be used
   */
  public static SortedReadings load(
      List<Input> inputs,
      ZoneId zone,
      Path scratchDirectory,
      Consumer<Rejection> rejections,
      LongConsumer rowsRead) {
    SortedReadings readings = new SortedReadings(inputs, scratchDirectory);
    try {
      for (int index = 0; index < inputs.size(); index++) {
        readings.add(index, zone, scratchDirectory, rejections, rowsRead);
      }
      rowsRead.accept(readings.rows);
      return readings;
    } catch (RuntimeException | Error e) {
      readings.close();
      throw e;
    }
  }

  public long size() {
    return sorter.size();
  }

  @Override
  public Iterator<Reading> iterator() {
    Iterator<byte[]> sorted = sorter.iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return sorted.hasNext();
      }

      @Override
      public Reading next() {
        ByteBuffer record = ByteBuffer.wrap(sorted.next());
        long timeMillis = record.getLong();
        DeviceContract contract = inputs.get(record.getInt()).contract();
        return new Reading(contract, timeMillis, RecordBuilder.getValues(record));
      }
    };
  }

  @Override
  public void close() {
    sorter.close();
  }

  private void add(
      int index,
      ZoneId zone,
      Path scratchDirectory,
      Consumer<Rejection> rejections,
      LongConsumer rowsRead) {
    Input input = inputs.get(index);
    DeviceContract contract = input.contract();
    int timeField = contract.indexOf(contract.timeField());
    InputRows.read(
        FileFields.of(input.schema(), zone),
        input.name(),
        input.file(),
        scratchDirectory,
        row -> {
          List<Value> values = contract.accept(row);
          long timeMillis = ((Value.Time) values.get(timeField)).epochMillis();
          sorter.add(records.putLong(timeMillis).putInt(index).putValues(values).build());
          countRow(rowsRead);
        },
        rejection -> {
          rejections.accept(rejection);
          countRow(rowsRead);
        });
  }

  private void countRow(LongConsumer rowsRead) {
    if (++rows % ROWS_PER_REPORT == 0) {
      rowsRead.accept(rows);
    }
  }
}
