"""What every view shares: the open project, selection, playhead, and the work behind them."""
