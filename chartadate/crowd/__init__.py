"""Roles, the queue, consensus and volunteers' reliability."""
