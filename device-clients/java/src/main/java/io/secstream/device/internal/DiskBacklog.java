package io.secstream.device.internal;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.keys.client.PrivateFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A backlog in a folder: segments that are only appended to, each named by its first position.
 *
 * <p>A start never writes to an earlier segment, so a torn end needs no repair. The file {@code
 * confirmed} says where the backlog starts. It is never synced: if it is old or damaged, some
 * envelopes are sent twice, and the cloud counts them once.
 *
 * <p>It uses no channel for its data, since an interrupt of the caller would close that.
 */
public final class DiskBacklog extends Backlog {
  static final int SEGMENT_BYTES = 256 * 1024;

  private static final Logger LOG = LoggerFactory.getLogger(DiskBacklog.class);
  private static final Pattern SEGMENT_NAME = Pattern.compile("[0-7][0-9a-f]{15}\\.segment");
  private static final int MARK_BYTES = Long.BYTES + Integer.BYTES;

  private final Path folder;
  private final FolderLock lock;
  private final RandomAccessFile mark;

  /** The position at which each segment ends, by that at which it starts. */
  private final NavigableMap<Long, Long> segments = new TreeMap<>();

  private final Set<Long> knownAsDamaged = new HashSet<>();

  /** The last segment, if this start made it. */
  private @Nullable RandomAccessFile writing;

  private boolean unsynced;

  private DiskBacklog(Path folder, FolderLock lock, RandomAccessFile mark) throws IOException {
    this.folder = folder;
    this.lock = lock;
    this.mark = mark;
    skipTo(readMark());
    findSegments();
    for (long first : segments.keySet()) {
      recover(first);
    }
    deleteConfirmed();
  }

  public static DiskBacklog open(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      PrivateFiles.createFolder(folder);
      syncFolder(requireNonNull(folder.toAbsolutePath().getParent()));
    }
    FolderLock lock = FolderLock.take(folder);
    RandomAccessFile mark = null;
    try {
      mark = new RandomAccessFile(folder.resolve("confirmed").toFile(), "rw");
      return new DiskBacklog(folder, lock, mark);
    } catch (IOException | RuntimeException e) {
      try (lock;
          RandomAccessFile opened = mark) {
        throw e;
      }
    }
  }

  @Override
  synchronized void append(Entry entry, boolean sync) throws IOException {
    long position = end();
    byte[] record = BacklogRecords.write(entry, position);
    RandomAccessFile file = segmentAt(position);
    long first = segments.lastKey();
    try {
      file.seek(position - first);
      file.write(record);
      unsynced = true;
      if (sync) {
        sync();
      }
    } catch (IOException e) {
      // The caller will publish the reading again, so no later start may find this copy.
      try {
        file.setLength(position - first);
      } catch (IOException again) {
        e.addSuppressed(again);
      }
      throw new IOException("cannot write to " + pathOf(first) + ": " + e.getMessage(), e);
    }
    segments.put(first, position + record.length);
    noteAppended(entry.keySet(), position + record.length);
  }

  @Override
  synchronized void sync() throws IOException {
    if (unsynced && writing != null) {
      writing.getFD().sync();
    }
    unsynced = false;
  }

  @Override
  synchronized Run oldest() throws IOException {
    for (Map.Entry<Long, Long> segment : segments.entrySet()) {
      if (segment.getValue() > start()) {
        return new Run(
            unconfirmedIn(segment.getKey()).stream().map(each -> each.entry().outgoing()).toList(),
            segment.getValue());
      }
    }
    return new Run(List.of(), end());
  }

  @Override
  synchronized void confirm(Run run) throws IOException {
    noteConfirmed(run);
    mark.seek(0);
    mark.write(
        ByteBuffer.allocate(MARK_BYTES)
            .putLong(run.end())
            .putInt(BacklogRecords.checksum(run.end()))
            .array());
    deleteConfirmed();
  }

  @Override
  public synchronized void close() throws IOException {
    try (lock;
        mark;
        RandomAccessFile last = writing) {
      sync();
    }
  }

  private long readMark() throws IOException {
    if (mark.length() != MARK_BYTES) {
      mark.setLength(0);
      return 0;
    }
    long position = mark.readLong();
    return position >= 0 && mark.readInt() == BacklogRecords.checksum(position) ? position : 0;
  }

  private void findSegments() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        String name = String.valueOf(file.getFileName());
        if (SEGMENT_NAME.matcher(name).matches()) {
          long first = HexFormat.fromHexDigitsToLong(name, 0, 2 * Long.BYTES);
          segments.put(first, first + Files.size(file));
        }
      }
    }
    // What a failed write left behind may reach past the start of the next segment.
    segments.replaceAll(
        (first, end) -> Math.min(end, Objects.requireNonNullElse(segments.higherKey(first), end)));
  }

  private void recover(long first) throws IOException {
    long end = requireNonNull(segments.get(first));
    if (end > start()) {
      skipTo(first);
      for (BacklogRecords.Found found : unconfirmedIn(first)) {
        noteAppended(found.entry().keySet(), found.end());
      }
      skipTo(end);
    }
  }

  private List<BacklogRecords.Found> unconfirmedIn(long first) throws IOException {
    long from = Math.max(first, start());
    byte[] bytes = new byte[Math.toIntExact(requireNonNull(segments.get(first)) - from)];
    try (RandomAccessFile file = new RandomAccessFile(pathOf(first).toFile(), "r")) {
      file.seek(from - first);
      file.readFully(bytes);
    }
    List<BacklogRecords.Found> found = BacklogRecords.read(bytes, from);
    int whole =
        found.stream().mapToInt(each -> BacklogRecords.sizeOf(each.entry().outgoing())).sum();
    if (whole < bytes.length && knownAsDamaged.add(first)) {
      LOG.warn(
          "{} bytes of {} are torn or damaged, and are not sent",
          bytes.length - whole,
          pathOf(first));
    }
    return found;
  }

  private RandomAccessFile segmentAt(long position) throws IOException {
    if (writing != null && position - segments.lastKey() < SEGMENT_BYTES) {
      return writing;
    }
    try (RandomAccessFile full = writing) {
      sync();
    } finally {
      writing = null;
    }
    RandomAccessFile file = new RandomAccessFile(pathOf(position).toFile(), "rw");
    try {
      syncFolder(folder);
    } catch (IOException e) {
      try (file) {
        throw e;
      }
    }
    segments.put(position, position);
    writing = file;
    return file;
  }

  private void deleteConfirmed() throws IOException {
    while (segments.size() > (writing == null ? 0 : 1)
        && segments.firstEntry().getValue() <= start()) {
      Files.deleteIfExists(pathOf(segments.firstKey()));
      segments.pollFirstEntry();
    }
  }

  private Path pathOf(long first) {
    return folder.resolve(HexFormat.of().toHexDigits(first) + ".segment");
  }

  /** Makes the names in a folder last. Only POSIX systems can, or need to. */
  private static void syncFolder(Path folder) throws IOException {
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      boolean interrupted = Thread.interrupted();
      try (FileChannel names = FileChannel.open(folder)) {
        names.force(true);
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }
}
