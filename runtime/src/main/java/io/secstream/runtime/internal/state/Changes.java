package io.secstream.runtime.internal.state;

import java.util.ArrayList;
import java.util.List;

/** Remembers which pieces of state must be written or deleted at the next commit. */
public final class Changes<T extends Changes.Item> {
  /**
   * A piece of state. It carries its own flags, so that touching it on the hot path costs no
   * look-up.
   */
  public abstract static class Item {
    private final ByteKey key;
    private boolean changed;
    private boolean stored;
    private boolean removed;

    protected Item(ByteKey key) {
      this.key = key;
    }

    public final ByteKey key() {
      return key;
    }
  }

  private final List<T> changed = new ArrayList<>();
  private final List<ByteKey> deleted = new ArrayList<>();

  /** Notes that the item was read from the stored state. */
  public T restored(T item) {
    flagsOf(item).stored = true;
    return item;
  }

  public void touch(T item) {
    Item flags = flagsOf(item);
    if (!flags.changed) {
      flags.changed = true;
      changed.add(item);
    }
  }

  /** A removed item is never touched again; a new one may take its key. */
  public void remove(T item) {
    Item flags = flagsOf(item);
    flags.removed = true;
    if (flags.stored) {
      deleted.add(item.key());
    }
  }

  /** Writes the deletions, and returns the items that the caller must write after them. */
  public List<T> drain(StateWriter state) {
    deleted.forEach(state::delete);
    deleted.clear();
    List<T> live = new ArrayList<>();
    for (T item : changed) {
      Item flags = flagsOf(item);
      flags.changed = false;
      if (!flags.removed) {
        flags.stored = true;
        live.add(item);
      }
    }
    changed.clear();
    return live;
  }

  /** Java hides private fields behind a type variable. */
  private static Item flagsOf(Item item) {
    return item;
  }
}
