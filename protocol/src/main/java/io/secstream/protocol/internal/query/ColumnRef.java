package io.secstream.protocol.internal.query;

/**
 * A column that a cloud operator reads.
 *
 * @param side zero for the reading, and from one on for the row of each table that it is joined
 *     with
 * @param column the place in that side's contract
 */
public record ColumnRef(int side, int column) {}
