package io.secstream.protocol.internal.query;

/** The least or greatest value of an ordered column, among the readings that pass a check. */
public record Extreme(int column, boolean greatest, Check among) {}
