<?php
// Installs the site in the present folder, with the user admin, whose password is $TOKEN, and three categories.
(new mysqli('localhost', 'root', '', '', 0, getcwd() . '/database.sock'))->query('CREATE DATABASE wordpress');

// This replaces the function that would send an email.
function wp_new_blog_notification() {}

define('WP_INSTALLING', true);
require 'site/wp-load.php';
require 'site/wp-admin/includes/upgrade.php';
wp_install('Field Notes', 'admin', 'admin@example.com', false, '', getenv('TOKEN'));
update_option('show_avatars', 0);
update_option('ping_sites', '');
foreach (['News', 'Recipes', 'Travel'] as $category) {
	wp_insert_term($category, 'category');
}
