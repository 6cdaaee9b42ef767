package io.secstream.cli.internal.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Appends each query's lines to its own file. The bookmark holds the files' lengths, and what a
 * crash left beyond those is cut off and written again.
 */
public final class FileSink implements ResultSink {
  private record Saved(String bookmark, Map<String, Long> lengths) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path folder;
  private final ResultLines lines;
  private final FileChannel lock;
  private final Map<String, FileChannel> files = new LinkedHashMap<>();
  private @Nullable String bookmark;

  public FileSink(Path folder, Plan plan) {
    this.folder = folder;
    this.lines = new ResultLines(plan);
    try {
      lock = FileChannel.open(folder.resolve(".bookmark.lock"), CREATE, WRITE);
    } catch (IOException e) {
      throw failure(e);
    }
    try {
      resume(plan.resultColumns().keySet());
    } catch (IOException e) {
      close();
      throw failure(e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public String place() {
    return folder.toString();
  }

  @Override
  public Optional<String> bookmark() {
    return Optional.ofNullable(bookmark);
  }

  @Override
  public void deliver(List<Result> results, String next) {
    Map<String, StringBuilder> texts = new HashMap<>();
    for (Result result : results) {
      texts
          .computeIfAbsent(result.node(), node -> new StringBuilder())
          .append(lines.lineOf(result))
          .append('\n');
    }
    try {
      for (Map.Entry<String, StringBuilder> text : texts.entrySet()) {
        writeDurably(requireNonNull(files.get(text.getKey())), text.getValue().toString());
      }
      save(next);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try (lock) {
      for (FileChannel file : files.values()) {
        file.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void resume(Set<String> nodes) throws IOException {
    if (!takeLock()) {
      throw new UsageException(
          "another 'results --follow' writes to " + folder + "; end it, or give another --out");
    }
    Saved saved = Files.exists(bookmarkFile()) ? readBookmark() : null;
    for (String node : nodes) {
      Path path = folder.resolve(node + ".jsonl");
      if (!folder.equals(path.getParent())) {
        throw new UsageException(
            "the results of '" + node + "' cannot have a file of that name; rename it");
      }
      Long length = saved == null ? null : saved.lengths().get(node);
      long size = Files.exists(path) ? Files.size(path) : 0;
      if (length == null ? size > 0 : size < length) {
        throw changed(path);
      }
      FileChannel file = FileChannel.open(path, CREATE, WRITE);
      files.put(node, file);
      file.truncate(length == null ? 0 : length).position(file.size());
    }
    bookmark = saved == null ? null : saved.bookmark();
  }

  private Saved readBookmark() throws IOException {
    try {
      Saved saved =
          JSON.readerFor(Saved.class)
              .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
              .readValue(bookmarkFile().toFile());
      return Optional.ofNullable(saved).orElseThrow(() -> changed(bookmarkFile()));
    } catch (JsonProcessingException e) {
      throw changed(bookmarkFile());
    }
  }

  private static UsageException changed(Path file) {
    return new UsageException(file + " is not as this command left it; give --out an empty folder");
  }

  private boolean takeLock() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  private void save(String next) throws IOException {
    Map<String, Long> lengths = new LinkedHashMap<>();
    for (Map.Entry<String, FileChannel> file : files.entrySet()) {
      lengths.put(file.getKey(), file.getValue().position());
    }
    Path draft = folder.resolve(".bookmark.tmp");
    try (FileChannel file = FileChannel.open(draft, CREATE, WRITE, TRUNCATE_EXISTING)) {
      writeDurably(file, JSON.writeValueAsString(new Saved(next, lengths)));
    }
    Files.move(draft, bookmarkFile(), ATOMIC_MOVE);
    bookmark = next;
  }

  private Path bookmarkFile() {
    return folder.resolve(".bookmark");
  }

  private static void writeDurably(FileChannel file, String text) throws IOException {
    for (ByteBuffer bytes = UTF_8.encode(text); bytes.hasRemaining(); ) {
      file.write(bytes);
    }
    file.force(false);
  }

  private UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException(
        "cannot deliver to %s (%s); check that it is writable and has space"
            .formatted(folder, Folders.reason(cause)),
        cause);
  }
}
