package io.secstream.cli.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.ProcessEnd;
import io.secstream.protocol.internal.value.Value;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** A CSV file that takes its name only when it is whole. Closing it sooner discards it. */
public final class CsvFile implements AutoCloseable {
  /** Spreadsheets skip leading blanks, and some take the full-width signs too. */
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[-=+@－＝＋＠]");

  private final Path target;
  private final Path draft;
  private final FileChannel channel;
  private final CsvWriter writer;
  private final ProcessEnd.Registration atEnd;

  CsvFile(Path target, List<String> header) {
    this.target = target;
    draft = target.toAbsolutePath().resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      channel = FileChannel.open(draft, CREATE_NEW, WRITE);
    } catch (IOException e) {
      throw failure(e);
    }
    atEnd = ProcessEnd.register(this::discard);
    writer =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new Quoting(header.size()))
            .build(new OutputStreamWriter(Channels.newOutputStream(channel), UTF_8));
    write(header.stream().map(CsvFile::inert).toList());
  }

  /** The text, marked so that a spreadsheet will not run it as a formula. */
  public static String inert(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  void write(List<String> cells) {
    try {
      writer.writeRecord(cells);
    } catch (UncheckedIOException e) {
      throw failure(requireNonNull(e.getCause()));
    }
  }

  void write(List<Value> values, ZoneId zone) {
    write(
        values.stream()
            .map(
                value ->
                    value instanceof Value.Text text ? inert(text.value()) : value.toText(zone))
            .toList());
  }

  void putInPlace() {
    try {
      writer.flush();
      channel.force(false);
      channel.close();
      Files.move(draft, target, ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    discard();
    atEnd.close();
  }

  private void discard() {
    try {
      channel.close();
      Files.deleteIfExists(draft);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException(
        "cannot write %s (%s); check that its directory is writable and has space"
            .formatted(target, Folders.reason(cause)),
        cause);
  }

  private record Quoting(int columns) implements QuoteStrategy {
    /** A lone NULL would be a blank line, which readers skip. */
    @Override
    public boolean quoteEmpty(int line, int column) {
      return columns == 1;
    }

    /** Keeps outer spaces, and keeps text whole where a spreadsheet also splits at ; or tab. */
    @Override
    public boolean quoteValue(int line, int column, String value) {
      return value.indexOf(';') >= 0 || value.indexOf('\t') >= 0 || !value.equals(value.strip());
    }
  }
}
